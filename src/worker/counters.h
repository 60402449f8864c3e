/* perf events for this process and the children that it starts afterwards. */
#pragma once

#include "util/json.h"

enum counter {
	COUNTER_CYCLES,
	COUNTER_INSTRUCTIONS,
	COUNTER_BRANCH_MISSES,
	COUNTER_DTLB_MISSES,
	COUNTER_PAGE_FAULTS,
	COUNTER_CONTEXT_SWITCHES,
	NR_COUNTERS,
};

struct counters {
	size_t wanted;	     /* the first so many of the above */
	int fd[NR_COUNTERS]; /* or -errno */
	double reading_ns;   /* how long it takes to read them all */
};

struct counter_readings {
	struct {
		unsigned long long value, enabled_ns, running_ns;
	} at[NR_COUNTERS];
};

/* The hardware ones count only on cores of that CPU's kind. */
void counters_open(struct counters *counters, size_t wanted, int cpu);
void counters_read(const struct counters *counters, struct counter_readings *readings);
/*
 * Adds what was counted since the readings. One that was not counting throughout becomes NAN, and
 * so do the hardware ones if the readings themselves were a noticeable part of elapsed_ns.
 */
void counters_add_since(const struct counters *counters, const struct counter_readings *before,
			double elapsed_ns, double totals[NR_COUNTERS]);

/* Sets "counters" to the totals that are known, and "counters_missing" to why the rest are not. */
void counters_describe(const struct counters *counters, const double totals[NR_COUNTERS],
		       json_t *message);
