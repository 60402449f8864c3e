/* Which CPU this is. */
#include "host/probe.h"
#include "util/cpus.h"

#include <math.h>
#include <stdlib.h>

#if HAVE_LIBCPUID
#include <libcpuid.h>
#endif

/* Since 0.7 the library knows other architectures too. */
#if HAVE_CPUID_X86
#define X86(id) ((id).x86)
#else
#define X86(id) (id)
#endif

/* Older brand strings are padded with runs of spaces. */
static void set_name(json_t *cpu, const char *name)
{
	struct words words = { 0 };

	words_split(&words, name ? name : "", " \t");
	set_owned_text(cpu, "name", words_take(&words, " "));
}

static void identify_from_cpuinfo(json_t *cpu, const char *cpuinfo)
{
	AUTO_FREE char *name = field_text(cpuinfo, "model name");

	set_name(cpu, name);
	set_owned_text(cpu, "vendor", field_text(cpuinfo, "vendor_id"));
	json_set_number(cpu, "family", field_number(cpuinfo, "cpu family"));
	json_set_number(cpu, "model", field_number(cpuinfo, "model"));
	json_set_number(cpu, "stepping", field_number(cpuinfo, "stepping"));
}

/*
 * The library's code name is left out: it is the nearest in its table, so a CPU newer than the
 * library gets a wrong one. cpu_identify_all() is avoided, since it leaves the caller pinned.
 */
static bool identify_live(json_t *cpu)
{
#if HAVE_LIBCPUID
	struct cpu_raw_data_t raw;
	struct cpu_id_t id;

	if (cpuid_get_raw_data(&raw) < 0 || cpu_identify(&raw, &id) < 0)
		return false;
	set_name(cpu, id.brand_str);
	json_set_text(cpu, "vendor", id.vendor_str);
	json_set_number(cpu, "family", X86(id).ext_family);
	json_set_number(cpu, "model", X86(id).ext_model);
	json_set_number(cpu, "stepping", X86(id).stepping);
	return true;
#else
	(void)cpu;
	return false;
#endif
}

static json_t *smt_active(const struct probe *probe)
{
	const double active = sysroot_number(probe->root, SYS_CPU "/smt/active");
	const double threads = field_number(probe->cpuinfo, "siblings");
	const double cores = field_number(probe->cpuinfo, "cpu cores");

	if (active == 0 || active == 1)
		return json_boolean(active == 1);
	return boolean_if(threads > 0 && cores > 0, threads > cores);
}

static double count_online(const char *root)
{
	AUTO_FREE char *list = sysroot_read(root, SYS_CPU "/online");
	struct cpus cpus;
	struct error err;

	return list && !cpus_parse(&cpus, list, &err) ? (double)cpus_count(&cpus) : NAN;
}

json_t *describe_cpu(const struct probe *probe)
{
	json_t *cpu = json_object();

	if (probe->root || !identify_live(cpu))
		identify_from_cpuinfo(cpu, probe->cpuinfo);
	json_set_text(cpu, "microarchitecture",
		      microarchitecture_name(
			      json_text_at(cpu, "vendor"), json_number_at(cpu, "family"),
			      json_number_at(cpu, "model"), json_number_at(cpu, "stepping")));
	set_owned_text(cpu, "microcode", field_text(probe->cpuinfo, "microcode"));
	/* The kernel's flags, not CPUID's: "nopcid" clears only these. */
	json_object_set_new(cpu, "pcid",
			    boolean_if(probe->flags, text_lists(probe->flags, "pcid")));
	json_object_set_new(cpu, "invpcid",
			    boolean_if(probe->flags, text_lists(probe->flags, "invpcid")));
	json_object_set_new(cpu, "smt", smt_active(probe));
	json_set_number(cpu, "online", count_online(probe->root));
	return cpu;
}
