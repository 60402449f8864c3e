/* UnixBench's indexes in a comparison. */
#pragma once

#include "analysis/comparison.h"
#include "result/unixbench.h"

/* The indexes of one side and the baseline, over the tests that both measured. */
struct ub_contrast {
	size_t side;
	struct ub_pass baseline, other;
	double overall; /* geometric mean of the throughput ratios: the "74.7% of before" */
	unsigned int nr_overall; /* 12 for two whole runs of the same program */
};

/* A new array: one for each side and number of copies. */
struct ub_contrast *ub_contrasts(const struct change *const *changes, size_t nr_changes,
				 size_t *count);
/* The "indexes" of a comparison's JSON. */
json_t *ub_contrasts_json(const struct change *const *changes, size_t nr_changes);
