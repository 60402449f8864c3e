#include "util/cpus.h"

#include <ctype.h>
#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

void cpus_add(struct cpus *cpus, int cpu)
{
	cpus->bits[cpu / 64] |= 1UL << cpu % 64;
}

void cpus_remove(struct cpus *cpus, int cpu)
{
	cpus->bits[cpu / 64] &= ~(1UL << cpu % 64);
}

bool cpus_have(const struct cpus *cpus, int cpu)
{
	return cpu >= 0 && cpu < MAX_CPUS && (cpus->bits[cpu / 64] >> cpu % 64 & 1);
}

unsigned int cpus_count(const struct cpus *cpus)
{
	int count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(cpus->bits); i++)
		count += __builtin_popcountl(cpus->bits[i]);
	return (unsigned int)count;
}

int cpus_next(const struct cpus *cpus, int from)
{
	for (unsigned int cpu = (unsigned int)from; cpu < MAX_CPUS; cpu = (cpu | 63) + 1) {
		const unsigned long rest = cpus->bits[cpu / 64] >> cpu % 64;

		if (rest)
			return (int)cpu + __builtin_ctzl(rest);
	}
	return -1;
}

static int parse_cpu(const char **at)
{
	char *end;

	if (!isdigit((unsigned char)**at))
		return -1;

	const long cpu = strtol(*at, &end, 10);

	*at = end;
	return cpu < MAX_CPUS ? (int)cpu : -1;
}

int cpus_parse(struct cpus *cpus, const char *list, struct error *err)
{
	*cpus = (struct cpus){ 0 };
	for (const char *at = list;; at++) {
		const int first = parse_cpu(&at);
		int last = first;

		if (*at == '-') {
			at++;
			last = parse_cpu(&at);
		}
		if (first < 0 || last < first || (*at && *at != ','))
			return error_set(err, "'%s' is not a list of CPUs below %d, such as 0,2-3",
					 list, MAX_CPUS);
		for (int cpu = first; cpu <= last; cpu++)
			cpus_add(cpus, cpu);
		if (!*at)
			return 0;
	}
}

char *cpus_format(const struct cpus *cpus)
{
	char *text;
	size_t length;
	FILE *out = xmemstream(&text, &length);
	const char *separator = "";

	for (int cpu = cpus_next(cpus, 0); cpu >= 0; cpu = cpus_next(cpus, cpu + 1)) {
		const int first = cpu;

		while (cpus_have(cpus, cpu + 1))
			cpu++;
		fprintf(out, "%s%d", separator, first);
		if (cpu > first)
			fprintf(out, "-%d", cpu);
		separator = ",";
	}
	fclose(out);
	return text;
}

int cpus_allowed(struct cpus *cpus)
{
	*cpus = (struct cpus){ 0 };
	return sched_getaffinity(0, sizeof(*cpus), (cpu_set_t *)cpus) ? -errno : 0;
}

int cpus_confine(int pid, const struct cpus *cpus)
{
	return sched_setaffinity(pid, sizeof(*cpus), (const cpu_set_t *)cpus) ? -errno : 0;
}

/* Isolated CPUs are in no inherited mask, and only trying tells them from forbidden ones. */
static int cpus_reachable(struct cpus *cpus)
{
	struct cpus before;

	memset(cpus, 0xff, sizeof(*cpus));
	if (cpus_allowed(&before) || cpus_confine(0, cpus))
		return cpus_allowed(cpus);
	return cpus_allowed(cpus) ?: cpus_confine(0, &before);
}

int cpus_pin(int pid, int cpu)
{
	struct cpus one = { 0 };

	if (cpu < 0 || cpu >= MAX_CPUS)
		return -EINVAL;
	cpus_add(&one, cpu);
	return cpus_confine(pid, &one);
}

int cpus_choose(struct cpus *cpus, const char *list, struct error *err)
{
	struct cpus reachable;

	if (list ? cpus_reachable(&reachable) : cpus_allowed(cpus))
		return error_set(err, "cannot tell which CPUs may be used");
	if (list && cpus_parse(cpus, list, err))
		return error_set(err, "--cpu: %s", err->text);
	for (int cpu = 0; list && (cpu = cpus_next(cpus, cpu)) >= 0; cpu++) {
		if (cpus_have(&reachable, cpu))
			continue;

		AUTO_FREE char *usable = cpus_format(&reachable);

		error_format(err, "--cpu: CPU %d is not among those that may be used (%s)", cpu,
			     usable);
		return -1;
	}
	return 0;
}
