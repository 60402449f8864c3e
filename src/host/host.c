#include "host/host.h"

#include "host/probe.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The kernel takes its time over each processor, and the first says all that is needed. */
#define CPUINFO_HEAD 8192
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

json_t *host_describe(const char *sysroot)
{
	struct probe probe = { .root = sysroot, .host = json_object() };

	probe.cpuinfo = sysroot_head(sysroot, "/proc/cpuinfo", CPUINFO_HEAD);
	probe.flags = field_text(probe.cpuinfo, "flags");
	json_object_set_new(probe.host, "cpu", describe_cpu(&probe));
	json_object_set_new(probe.host, "kernel", describe_kernel(&probe));
	json_object_set_new(probe.host, "platform", describe_platform(&probe));
	json_object_set_new(probe.host, "mitigations", describe_mitigations(&probe));
	set_owned_text(probe.host, "boot",
		       short_hash(sysroot_read(sysroot, "/proc/sys/kernel/random/boot_id"), 12));
	describe_notices(&probe);
	free(probe.cpuinfo);
	free(probe.flags);
	free(probe.config);
	return probe.host;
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
	char *stat = sysroot_text(sysroot, "/proc/stat", STAT_LIMIT);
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
	free(stat);
	return found == (cpus ? cpus_count(cpus) : 1);
}
