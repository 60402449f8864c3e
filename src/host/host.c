#include "host/host.h"

#include "host/probe.h"

#include <inttypes.h>
#include <stdlib.h>

/* The kernel takes its time over each processor, and the first says all that is needed. */
#define CPUINFO_HEAD 8192
#define STAT_HEAD 1024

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

bool host_read_ticks(const char *sysroot, struct host_ticks *ticks)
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
	char *stat = sysroot_head(sysroot, "/proc/stat", STAT_HEAD);
	bool good = text_starts(stat, "cpu ");
	char *at = good ? stat + 3 : NULL;

	*ticks = (struct host_ticks){ 0 };
	for (int column = USER; good && column < NR_COLUMNS; column++) {
		const char *start = at;
		const unsigned long long value = strtoull(start, &at, 10);

		good = at != start;
		if (column != IDLE && column != IOWAIT)
			ticks->busy += value;
		if (column == STEAL)
			ticks->steal = value;
	}
	free(stat);
	return good;
}
