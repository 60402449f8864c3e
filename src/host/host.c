#include "host/host.h"

#include "host/probe.h"
#include "util/notices.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The kernel takes its time over each processor, and the first says all that is needed. */
#define CPUINFO_HEAD 8192
#define EMPTY_ROOT "/dev/null" /* nothing can be below it */
#define FORKS "\nprocesses "
#define STAT_LIMIT ((size_t)4 << 20)

void set_owned_text(json_t *object, const char *key, char *text)
{
	json_set_text(object, key, text && *text ? text : NULL);
	free(text);
}

char *short_hash(char *text, int digits)
{
	char *hash = text ? xasprintf("%0*" PRIx64, digits, text_hash(0, text) >> (64 - 4 * digits))
			  : NULL;

	free(text);
	return hash;
}

/* Frees the probe's cpuinfo. */
static json_t *describe(struct probe probe)
{
	probe.host = json_object();
	probe.flags = field_text(probe.cpuinfo, "flags");
	json_object_set_new(probe.host, "cpu", describe_cpu(&probe));
	json_object_set_new(probe.host, "kernel", describe_kernel(&probe));
	json_object_set_new(probe.host, "platform", describe_platform(&probe));
	json_object_set_new(probe.host, "mitigations", describe_mitigations(&probe));
	set_owned_text(probe.host, "boot",
		       short_hash(sysroot_read(probe.root, "/proc/sys/kernel/random/boot_id"), 12));
	describe_notices(&probe);
	free(probe.cpuinfo);
	free(probe.flags);
	free(probe.config);
	return probe.host;
}

json_t *host_describe(const char *sysroot)
{
	return describe((struct probe){
		.root = sysroot, .cpuinfo = sysroot_head(sysroot, "/proc/cpuinfo", CPUINFO_HEAD) });
}

static const char *pasted(const struct paste *paste, const char *field)
{
	return json_string_value(json_object_get(paste->fields, field)) ?: "";
}

static char *pasted_cpuinfo(const struct paste *paste)
{
	const char *flags = pasted(paste, "Flags");
	/*
	 * A flag that is missing from a shortened list says nothing. Every x86-64 has the late one.
	 */
	const bool whole =
		text_lists(flags, "lahf_lm") && !strstr(flags, "..") && !strstr(flags, "\u2026");

	return xasprintf(
		"vendor_id: %s\nmodel name: %s\ncpu family: %s\nmodel: %s\nstepping: %s\n%s%s\n",
		pasted(paste, "Vendor ID"), pasted(paste, "Model name"),
		pasted(paste, "CPU family"), pasted(paste, "Model"), pasted(paste, "Stepping"),
		whole ? "flags: " : "", whole ? flags : "");
}

/* What lscpu has worked out from files that the paste does not hold. */
static void add_conclusions(json_t *host, const struct paste *paste)
{
	static const char *const hypervisors[][2] = { { "KVM", "kvm" },
						      { "Xen", "xen" },
						      { "Microsoft", "hyperv" },
						      { "VMware", "vmware" } };
	const char *vendor = pasted(paste, "Hypervisor vendor"),
		   *online = pasted(paste, "On-line CPU(s) list");
	const long threads = strtol(pasted(paste, "Thread(s) per core"), NULL, 10);
	json_t *cpu = json_at(host, "cpu"), *platform = json_at(host, "platform");
	struct cpus cpus;
	struct error err;

	json_object_set_new(cpu, "smt", boolean_if(threads > 0, threads > 1));
	if (*online && !cpus_parse(&cpus, online, &err))
		json_set_number(cpu, "online", (double)cpus_count(&cpus));
	if (*vendor)
		json_object_set_new(platform, "bare_metal", json_false());
	for (size_t i = 0; i < ARRAY_SIZE(hypervisors); i++)
		if (text_is(vendor, hypervisors[i][0]))
			json_set_text(platform, "hypervisor", hypervisors[i][1]);
}

static void add_doubts(json_t *host, const struct paste *paste)
{
	AUTO_FREE char *strays = words_join(&paste->strays, ", ");
	AUTO_NOTICES notices = { 0 };

	notices_read(&notices, host);
	if (paste->strays.count)
		notices_add(
			&notices, "paste",
			"line%s %.200s among the vulnerabilities could not be understood, so one "
			"may be missing or cut short",
			paste->strays.count > 1 ? "s" : "", strays);
	if (paste->has_lscpu && !*pasted(paste, "Vendor ID") && !*pasted(paste, "Model name"))
		notices_add(&notices, "paste",
			    "the lines about the CPU are missing or translated; "
			    "'LC_ALL=C lscpu' prints them in English");
	notices_write(host, &notices, "host");
}

json_t *host_describe_paste(const char *text, struct error *err)
{
	struct paste paste;
	json_t *host = NULL;

	if (!paste_read(&paste, text, err)) {
		host = describe((struct probe){ .root = EMPTY_ROOT,
						.cpuinfo = pasted_cpuinfo(&paste),
						.vulnerabilities = paste.vulnerabilities });
		add_conclusions(host, &paste);
		add_doubts(host, &paste);
	}
	words_free(&paste.strays);
	json_decref(paste.fields);
	json_decref(paste.vulnerabilities);
	return host;
}

/* Of one line of /proc/stat, after its name. */
static bool add_ticks(struct host_ticks *ticks, char *at)
{
	enum {
		USER,
		NICE,
		SYSTEM,
		IDLE,
		IOWAIT,
		IRQ,
		SOFTIRQ,
		STEAL,
		NR_COLUMNS
	};

	for (int column = USER; column < NR_COLUMNS; column++) {
		const char *start = at;
		const unsigned long long value = strtoull(start, &at, 10);

		if (at == start)
			return false;
		*(column == IDLE || column == IOWAIT ? &ticks->idle : &ticks->busy) += value;
		if (column == STEAL)
			ticks->steal += value;
	}
	return true;
}

bool host_read_ticks(const char *sysroot, const struct cpus *cpus, struct host_ticks *ticks)
{
	AUTO_FREE char *stat = sysroot_text(sysroot, "/proc/stat", STAT_LIMIT);
	const char *forks = stat ? strstr(stat, FORKS) : NULL;
	unsigned int found = 0;

	*ticks = (struct host_ticks){ 0 };
	for (char *line = stat; line && text_starts(line, "cpu");
	     line += strcspn(line, "\n"), line += !!*line) {
		char *at = line + strlen("cpu");
		const long cpu = *at == ' ' ? -1 : strtol(at, &at, 10);

		if (cpus ? cpu >= 0 && cpu < MAX_CPUS && cpus_have(cpus, (int)cpu) : cpu < 0)
			found += add_ticks(ticks, at);
	}
	ticks->forks = forks ? strtoull(forks + strlen(FORKS), NULL, 10) : 0;
	return found == (cpus ? cpus_count(cpus) : 1);
}
