#include "worker/placement.h"

#include "util/file.h"

#include <stdlib.h>

#define CPU_DIR "%s/sys/devices/system/cpu/cpu%d/"
#define MAX_CACHE_INDEX 7
#define PMU_DIR "%s/sys/bus/event_source/devices/%s/"
#define PMU_TYPE_SHIFT 32

static bool take_list(char *text, struct cpus *cpus)
{
	struct error ignored;
	const bool known = text && !cpus_parse(cpus, text, &ignored);

	free(text);
	return known;
}

static void core_of(const char *root, int cpu, struct cpus *threads)
{
	if (!take_list(read_attribute(CPU_DIR "topology/thread_siblings_list", root, cpu), threads))
		*threads = (struct cpus){ 0 };
	cpus_add(threads, cpu);
}

struct cpus core_around(const char *root, int cpu, const struct cpus *allowed)
{
	struct cpus threads;

	core_of(root, cpu, &threads);
	for (int other = 0; (other = cpus_next(&threads, other)) >= 0; other++)
		if (!cpus_have(allowed, other))
			cpus_remove(&threads, other);
	return threads;
}

static bool last_cache_of(const char *root, int cpu, struct cpus *sharers)
{
	for (int index = MAX_CACHE_INDEX; index >= 0; index--)
		if (take_list(read_attribute(CPU_DIR "cache/index%d/shared_cpu_list", root, cpu,
					     index),
			      sharers))
			return true;
	return false;
}

static void remove_core(struct cpus *cpus, const char *root, int cpu)
{
	struct cpus threads;

	core_of(root, cpu, &threads);
	for (int at = cpus_next(&threads, 0); at >= 0; at = cpus_next(&threads, at + 1))
		cpus_remove(cpus, at);
}

static const char *const kinds[] = { "cpu_core", "cpu_atom", "cpu_lowpower" };

/* Gives the PMU's name, or NULL if all cores are alike. */
static const char *kind_of(const char *root, int cpu, struct cpus *alike)
{
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (take_list(read_attribute(PMU_DIR "cpus", root, kinds[i]), alike) &&
		    cpus_have(alike, cpu))
			return kinds[i];
	return NULL;
}

unsigned long long pmu_of_cpu(const char *root, int cpu)
{
	struct cpus alike;
	const char *kind = kind_of(root, cpu, &alike);
	char *text = kind ? read_attribute(PMU_DIR "type", root, kind) : NULL;
	const unsigned long long type = text ? strtoull(text, NULL, 10) : 0;

	free(text);
	return type << PMU_TYPE_SHIFT;
}

/* What decides a CPU's place, the weightiest first. */
enum {
	BY_KIND,
	BY_SOCKET,
	BY_THREAD,
	BY_CPU0,
	BY_CACHE,
	BY_NUMBER,
	NR_RANKS
};

struct ranks {
	int by[NR_RANKS];
};

/* False if it is not known. */
static bool group_of(const char *root, int cpu, int level, struct cpus *members)
{
	if (level == BY_KIND)
		return kind_of(root, cpu, members);
	if (level == BY_CACHE)
		return last_cache_of(root, cpu, members);
	return take_list(read_attribute(CPU_DIR "topology/core_siblings_list", root, cpu), members);
}

/* Groups are in the order of their first CPUs. Each is read once, since there can be thousands. */
static void rank_groups(struct ranks *all, const struct topology *topology, int level)
{
	struct cpus members;

	for (unsigned int i = 0; i < topology->count; i++) {
		if (all[i].by[level])
			continue;
		if (!group_of(topology->root, all[i].by[BY_NUMBER], level, &members))
			return;
		for (unsigned int j = i; j < topology->count; j++)
			if (cpus_have(&members, all[j].by[BY_NUMBER]))
				all[j].by[level] = (int)i + 1;
	}
}

static int by_ranks(const void *one, const void *other)
{
	const struct ranks *a = one, *b = other;
	int level = 0;

	while (level < BY_NUMBER && a->by[level] == b->by[level])
		level++;
	return a->by[level] - b->by[level];
}

void topology_read(struct topology *topology, const char *root, const struct cpus *allowed)
{
	struct ranks *all = xcalloc(cpus_count(allowed), sizeof(*all));
	struct cpus fresh = *allowed;

	*topology = (struct topology){ root, xcalloc(cpus_count(allowed), sizeof(int)), 0 };
	for (int cpu = 0; (cpu = cpus_next(allowed, cpu)) >= 0; cpu++) {
		/* CPU 0 takes more than its share of interrupts and housekeeping. */
		all[topology->count++] = (struct ranks){ { [BY_THREAD] = !cpus_have(&fresh, cpu),
							   [BY_CPU0] = !cpu,
							   [BY_NUMBER] = cpu } };
		if (cpus_have(&fresh, cpu))
			remove_core(&fresh, root, cpu);
	}
	rank_groups(all, topology, BY_KIND);
	rank_groups(all, topology, BY_SOCKET);
	rank_groups(all, topology, BY_CACHE);
	qsort(all, topology->count, sizeof(*all), by_ranks);
	for (unsigned int i = 0; i < topology->count; i++)
		topology->order[i] = all[i].by[BY_NUMBER];
	free(all);
}

void topology_free(struct topology *topology)
{
	free(topology->order);
	*topology = (struct topology){ 0 };
}

static int find_peer(const struct topology *topology, int cpu, const struct cpus *taken)
{
	struct cpus near;

	if (!last_cache_of(topology->root, cpu, &near))
		return -1;
	remove_core(&near, topology->root, cpu);
	for (unsigned int i = 0; i < topology->count; i++)
		if (cpus_have(&near, topology->order[i]) && !cpus_have(taken, topology->order[i]))
			return topology->order[i];
	return -1;
}

static int seat_pairs(const struct topology *topology, unsigned int copies, struct seat *seats,
		      struct error *err)
{
	struct cpus taken = { 0 };
	unsigned int seated = 0;

	if (topology->count / 2 < copies)
		return error_set(err, "needs %u CPUs, and may use only %u", 2 * copies,
				 topology->count);
	for (unsigned int i = 0; i < topology->count && seated < copies; i++) {
		const int cpu = topology->order[i];
		const int peer = cpus_have(&taken, cpu) ? -1 : find_peer(topology, cpu, &taken);

		if (peer < 0)
			continue;
		seats[seated++] = (struct seat){ cpu, peer };
		cpus_add(&taken, cpu);
		cpus_add(&taken, peer);
	}
	if (seated < copies)
		return error_set(err,
				 "needs two cores that share a cache for each copy, and the "
				 "allowed CPUs have %u such pairs",
				 seated);
	return 0;
}

int topology_seat(const struct topology *topology, unsigned int copies, bool with_peers,
		  struct seat *seats, struct error *err)
{
	if (!topology->count)
		return error_set(err, "there is no CPU to run on");
	if (with_peers)
		return seat_pairs(topology, copies, seats, err);
	for (unsigned int i = 0; i < copies; i++)
		seats[i] = (struct seat){ topology->order[i % topology->count], -1 };
	return 0;
}
