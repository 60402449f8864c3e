/* Boot parameters. Only listed ones are kept: the rest can name disks, hosts and secrets. */
#include "host/host.h"
#include "host/probe.h"

#include <stdlib.h>
#include <string.h>

static const char kept[] =
	/* Mitigations. */
	"mitigations pti nopti kpti nokaiser spectre_v2 nospectre_v2 spectre_v2_user spectre_bhi "
	"nospectre_v1 noibrs noibpb spec_store_bypass_disable nospec_store_bypass_disable l1tf "
	"l1d_flush mds tsx tsx_async_abort mmio_stale_data srbds retbleed spec_rstack_overflow "
	"gather_data_sampling reg_file_data_sampling indirect_target_selection tsa vmscape "
	"kvm.nx_huge_pages "
	/* CPU features. */
	"nosmt nosmp maxcpus nr_cpus nopcid noinvpcid clearcpuid setcpuid dis_ucode_ldr nosmap "
	"nosmep nopku nofsgsbase no5lvl fred ibt cfi split_lock_detect "
	/* Entry, time and scheduling. */
	"vdso vsyscall clocksource tsc notsc no_kvmclock audit isolcpus nohz nohz_full rcu_nocbs "
	"preempt threadirqs schedstats psi nowatchdog nmi_watchdog numa_balancing "
	/* Idle and frequency. */
	"idle cpuidle.off cpuidle.governor intel_idle.max_cstate processor.max_cstate "
	"intel_pstate amd_pstate cpufreq.default_governor "
	/* Memory, hardening and debugging. */
	"transparent_hugepage init_on_alloc init_on_free randomize_kstack_offset "
	"hardened_usercopy nokaslr norandmaps slub_debug slab_debug slab_nomerge page_poison "
	"page_owner debug_pagealloc kfence.sample_interval kmemleak cgroup_disable iommu "
	"intel_iommu amd_iommu mem_encrypt selinux apparmor security lsm ftrace";

json_t *parameters_read(const char *root)
{
	AUTO_FREE char *line = sysroot_text(root, "/proc/cmdline", COMMAND_LINE_LIMIT);
	json_t *parameters = line ? json_array() : json_null();
	AUTO_WORDS words = { 0 };

	command_line_split(&words, line ?: "");
	for (size_t i = 0; i < words.count && !text_is(words.at[i], "--"); i++) {
		AUTO_FREE char *name = parameter_name(words.at[i]),
			       *spelled = parameter_plain(words.at[i]);

		/* No listed value has a blank, so a stray quote has swallowed other parameters. */
		spelled[strcspn(spelled, " \t\r\n")] = '\0';
		if (text_lists(kept, name))
			json_array_append_new(parameters, json_text(spelled));
	}
	return parameters;
}

const char *parameter_value(const json_t *parameters, const char *name)
{
	const size_t length = strlen(name);

	for (size_t i = json_array_size(parameters); i--;) {
		const char *word = json_string_value(json_array_get(parameters, i));

		if (text_starts(word, name) && (!word[length] || word[length] == '='))
			return word + length + (word[length] == '=');
	}
	return NULL;
}
