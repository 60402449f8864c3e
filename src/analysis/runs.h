/* Repeated runs: which are the same, which are independent, and what they add up to. */
#pragma once

#include "result/result.h"

#include <stdint.h>

/* What tells runs apart, whatever their labels. */
struct fingerprints {
	uint64_t *at;
	size_t count;
};

/* False for a copy of a run that was added before. One with no time is never taken for a copy. */
bool fingerprints_add(struct fingerprints *seen, const struct result *run);
/* Gives each row one round that stands for all it had, which is enough for runs_merge(). */
void run_condense(struct result *run);
/* The boot's hash, or NULL. */
const char *run_boot(const struct result *run);

/*
 * Fills an empty result. Each row gets one round for each run that measured it or, by boot, one for
 * the median of each boot's runs. Runs whose boot is unknown cannot be told to be independent, so
 * they join the first.
 */
void runs_merge(struct result *merged, const struct result *const *runs, size_t count,
		bool by_boot);
/*
 * Likewise by boot, for a side whose nth boot is to pair with another's. It takes so many boots and
 * drops none, and a row that one of them lacks gets no time. If the result is marked adaptive, each
 * run is a boot, and a row need only have a time in those that list it.
 */
void runs_merge_paired(struct result *merged, const struct result *const *runs, size_t count,
		       size_t nr_boots);
/* Those that runs_merge() would tell apart. */
size_t runs_count_boots(const struct result *const *runs, size_t count);
