/* Which CPUs the copies of a benchmark run on. */
#pragma once

#include "util/cpus.h"

struct topology {
	const char *root; /* what /sys is below: "" for this machine */
	/*
	 * Socket by socket: a thread of every core, cache by cache and with CPU 0 last, and then
	 * their siblings. Cores of another kind than the first CPU's come after all that.
	 */
	int *order;
	unsigned int count;
};

struct seat {
	int cpu;
	int peer; /* -1 unless asked for */
};

void topology_read(struct topology *topology, const char *root, const struct cpus *allowed);
void topology_free(struct topology *topology);

/* The allowed hardware threads of this CPU's core. */
struct cpus core_around(const char *root, int cpu, const struct cpus *allowed);

/*
 * What a hardware event's config needs besides, to be counted on this CPU. 0 unless cores differ.
 */
unsigned long long pmu_of_cpu(const char *root, int cpu);

/*
 * Fills a seat for each copy. Copies beyond the number of CPUs share them. A peer is another core
 * with the same last-level cache, and is never shared: without enough of them this fails.
 */
int topology_seat(const struct topology *topology, unsigned int copies, bool with_peers,
		  struct seat *seats, struct error *err);
