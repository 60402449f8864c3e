/* What would disturb a measurement. Each warning names the cause, its effect and any cure. */
#include "host/host.h"
#include "host/probe.h"
#include "util/notices.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CPUS_PER_TOLERATED_TASK 8
#define STEAL_SHARE 0.02
#define STEAL_MIN_TICKS 500 /* just after boot, a single tick is a large share */
#define STATUS_HEAD 16384

static void check_governor(const char *root, struct notices *notices)
{
	AUTO_WORDS names = { 0 };
	bool found = false;

	sysroot_list(root, SYS_CPU, &names);
	for (size_t i = 0; i < names.count && !found; i++) {
		const char *name = names.at[i];

		if (!text_starts(name, "cpu") || !isdigit((unsigned char)name[3]))
			continue;

		AUTO_FREE char *governor =
			sysroot_read(root, SYS_CPU "/%s/cpufreq/scaling_governor", name);

		found = governor && !text_is(governor, "performance");
		if (found)
			notices_add(notices, "governor",
				    "the CPU frequency governor is %.32s, so speed follows load; "
				    "'cpupower frequency-set -g performance' steadies it",
				    governor);
	}
}

static void check_cpu_speed(const char *root, struct notices *notices)
{
	check_governor(root, notices);
	if (sysroot_number(root, SYS_CPU "/intel_pstate/no_turbo") == 0)
		notices_add(notices, "turbo",
			    "turbo is on, so speed varies with heat and load; write 1 to " SYS_CPU
			    "/intel_pstate/no_turbo to stop it");
	else if (sysroot_number(root, SYS_CPU "/cpufreq/boost") == 1)
		notices_add(notices, "turbo",
			    "turbo is on, so speed varies with heat and load; write 0 to " SYS_CPU
			    "/cpufreq/boost to stop it");
	if (sysroot_has(root, "/sys/devices/cpu_core") &&
	    sysroot_has(root, "/sys/devices/cpu_atom"))
		notices_add(notices, "hybrid-cpu",
			    "this CPU has fast and slow cores; choose one kind with --cpu");
}

static double kept_load = NAN;

void host_keep_load(void)
{
	kept_load = sysroot_number(NULL, "/proc/loadavg");
}

static void check_competition(const struct probe *probe, const struct mounts *mounts,
			      struct notices *notices)
{
	const double load =
		isnan(kept_load) ? sysroot_number(probe->root, "/proc/loadavg") : kept_load;
	const double online = json_number_at(probe->host, "cpu.online");
	const double quota = quota_cpus(probe->root, mounts);
	struct host_ticks ticks;

	if (load >= fmax(1, online / CPUS_PER_TOLERATED_TASK))
		notices_add(notices, NOTICE_LOAD,
			    "the load average is %.1f: other work may compete for the CPUs", load);
	if (host_read_ticks(probe->root, NULL, &ticks) && ticks.busy >= STEAL_MIN_TICKS &&
	    (double)ticks.steal >= STEAL_SHARE * (double)ticks.busy)
		notices_add(
			notices, NOTICE_STEAL,
			"steal time is %.0f%% of the busy time since boot: the hypervisor gives "
			"these CPUs to other guests",
			100 * (double)ticks.steal / (double)ticks.busy);
	if (!isnan(quota) && !(quota >= online))
		notices_add(
			notices, "cpu-quota",
			"a cgroup CPU quota of %.3g CPUs applies: a benchmark that uses more is "
			"paused while it is timed",
			quota);
}

static void check_clock(const struct probe *probe, struct notices *notices)
{
	const char *clock = json_text_at(probe->host, "kernel.clocksource");

	if (clock && text_lists("hpet acpi_pm pit jiffies refined-jiffies xen", clock))
		notices_add(
			notices, "clock-source",
			"the clock source is %s, which is slow or coarse: whatever reads the time "
			"is affected; tsc is best",
			clock);
	if (text_is(json_text_at(probe->host, "platform.hypervisor"), "tcg"))
		notices_add(
			notices, NOTICE_EMULATED_CPU,
			"the CPU is emulated by QEMU (TCG): times are not those of any hardware");
}

static void check_own_process(const char *root, struct notices *notices)
{
	AUTO_FREE char *status = sysroot_head(root, "/proc/self/status", STATUS_HEAD);

	if (field_number(status, "Seccomp") > 0)
		notices_add(notices, "seccomp",
			    "a seccomp filter is active, as in most containers: it adds to "
			    "every system call");
	if (field_number(status, "TracerPid") > 0)
		notices_add(notices, "tracer",
			    "a tracer such as strace or gdb is attached: it may stop every "
			    "system call");
}

static void check_audit(const struct probe *probe, struct notices *notices)
{
	const char *asked = parameter_value(json_at(probe->host, "kernel.parameters"), "audit");

	if (text_is(asked, "0") || text_is(asked, "off"))
		return;
	if (text_is(asked, "1") || text_is(asked, "on") ||
	    sysroot_has(probe->root, "/run/auditd.pid") ||
	    sysroot_has(probe->root, "/run/audit/auditd.pid") ||
	    sysroot_has(probe->root, "/var/run/auditd.pid"))
		notices_add(notices, "audit",
			    "audit is enabled: it adds to every system call, unless "
			    "'auditctl -l' shows the rule never,task");
}

/* Looking below debugfs would mount tracefs there, so only old kernels are asked that way. */
static const char *tracing_directory(const char *root, const struct mounts *mounts)
{
	for (size_t i = 0; i < mounts->count; i++)
		if (text_is(mounts->at[i].type, "tracefs"))
			return mounts->at[i].point;
	return sysroot_has(root, "/sys/kernel/tracing") ? "/sys/kernel/tracing"
							: "/sys/kernel/debug/tracing";
}

/* Hooks cost time even while tracing_on is 0, which only stops the recording. */
static void check_tracing(const char *root, const struct mounts *mounts, struct notices *notices)
{
	const char *dir = tracing_directory(root, mounts);
	AUTO_FREE char *tracer = sysroot_read(root, "%s/current_tracer", dir);
	AUTO_FREE char *events = sysroot_read(root, "%s/events/enable", dir);

	if (tracer && !text_is(tracer, "nop"))
		notices_add(notices, "tracing",
			    "tracing is active: the %.32s tracer slows the kernel", tracer);
	if (text_is(events, "1") || text_is(events, "X"))
		notices_add(
			notices, "tracing",
			"tracing is active: enabled trace events slow the paths that they are on");
}

static void check_debug_kernel(const struct probe *probe, struct notices *notices)
{
	static const char *const costly[] = {
		"KASAN",
		"KCSAN",
		"KMSAN",
		"KCOV",
		"GCOV_PROFILE_ALL",
		"DEBUG_PREEMPT",
		"DEBUG_OBJECTS",
		"DEBUG_ATOMIC_SLEEP",
		"DEBUG_SPINLOCK",
		"DEBUG_PAGEALLOC_ENABLE_DEFAULT",
		"SLUB_DEBUG_ON",
	};
	AUTO_WORDS found = { 0 };

	if (config_enabled(probe->config, "LOCKDEP") ||
	    config_enabled(probe->config, "PROVE_LOCKING") ||
	    sysroot_has(probe->root, "/proc/lockdep") ||
	    sysroot_has(probe->root, "/proc/lockdep_stats"))
		words_add(&found, "lockdep");
	for (size_t i = 0; i < ARRAY_SIZE(costly); i++)
		if (config_enabled(probe->config, costly[i]))
			words_add(&found, "%s", costly[i]);

	AUTO_FREE char *list = words_join(&found, ", ");

	if (found.count)
		notices_add(notices, "debug-kernel",
			    "this is a debug kernel (%s): its costs are not those of a production "
			    "build",
			    list);
}

void describe_notices(const struct probe *probe)
{
	AUTO_NOTICES notices = { 0 };
	struct mounts mounts;

	mounts_read(&mounts, probe->root);
	check_debug_kernel(probe, &notices);
	check_cpu_speed(probe->root, &notices);
	check_competition(probe, &mounts, &notices);
	check_clock(probe, &notices);
	check_own_process(probe->root, &notices);
	check_audit(probe, &notices);
	check_tracing(probe->root, &mounts, &notices);
	notices_write(probe->host, &notices, "host");
	mounts_free(&mounts);
}
