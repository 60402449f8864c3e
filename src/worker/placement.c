#include "worker/placement.h"

#include "util/file.h"

#include <stdlib.h>
#include <string.h>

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

void topology_read(struct topology *topology, const char *root, const struct cpus *allowed)
{
	struct cpus cores = *allowed, rest = *allowed;

	*topology = (struct topology){ root, xcalloc(cpus_count(allowed), sizeof(int)), 0 };
	/* CPU 0 takes more than its share of interrupts and housekeeping. */
	if (cpus_have(allowed, 0))
		remove_core(&cores, root, 0);
	for (int cpu; (cpu = cpus_next(&cores, 0)) >= 0;) {
		topology->order[topology->count++] = cpu;
		cpus_remove(&rest, cpu);
		remove_core(&cores, root, cpu);
	}
	for (int cpu = cpus_next(&rest, 0); cpu >= 0; cpu = cpus_next(&rest, cpu + 1))
		topology->order[topology->count++] = cpu;
}

void topology_free(struct topology *topology)
{
	free(topology->order);
	*topology = (struct topology){ 0 };
}

unsigned long long pmu_of_cpu(const char *root, int cpu)
{
	static const char *const kinds[] = { "cpu_core", "cpu_atom", "cpu_lowpower" };
	struct cpus members;

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		if (!take_list(read_attribute(PMU_DIR "cpus", root, kinds[i]), &members) ||
		    !cpus_have(&members, cpu))
			continue;

		char *text = read_attribute(PMU_DIR "type", root, kinds[i]);
		const unsigned long long type = text ? strtoull(text, NULL, 10) : 0;

		free(text);
		return type << PMU_TYPE_SHIFT;
	}
	return 0;
}

void topology_huddle(struct topology *topology)
{
	enum {
		OTHER_CACHE = 1,
		SIBLING = 2,
		OTHER_SOCKET = 4,
		OTHER_KIND = 8
	};
	const char *root = topology->root;
	const int first = topology->order[0];
	const unsigned long long kind = pmu_of_cpu(root, first);
	int *distances = xcalloc(topology->count, sizeof(*distances));
	struct cpus cache, socket, cores;
	const bool has_cache = last_cache_of(root, first, &cache);
	const bool has_socket = take_list(
		read_attribute(CPU_DIR "topology/core_siblings_list", root, first), &socket);

	memset(&cores, 0xff, sizeof(cores));
	for (unsigned int i = 0; i < topology->count; i++) {
		const int cpu = topology->order[i];
		const int distance = (has_cache && !cpus_have(&cache, cpu) ? OTHER_CACHE : 0) +
				     (cpus_have(&cores, cpu) ? 0 : SIBLING) +
				     (has_socket && !cpus_have(&socket, cpu) ? OTHER_SOCKET : 0) +
				     (pmu_of_cpu(root, cpu) != kind ? OTHER_KIND : 0);
		unsigned int at = i;

		remove_core(&cores, root, cpu);
		for (; at && distances[at - 1] > distance; at--) {
			distances[at] = distances[at - 1];
			topology->order[at] = topology->order[at - 1];
		}
		distances[at] = distance;
		topology->order[at] = cpu;
	}
	free(distances);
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
