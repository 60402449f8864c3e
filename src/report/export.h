/* The formats of other tools. Each gives one entry for each round. */
#pragma once

#include "result/result.h"

/* Go's benchmark text, for benchstat. */
/* For counts. */
void export_callgrind(FILE *out, const struct document *doc);
void export_go(FILE *out, const struct document *doc);
/* Google Benchmark's JSON. */
json_t *export_gbench(const struct document *doc);

struct export_sample {
	double ops; /* whole, and at least 1 */
	double ns_per_op;
};

/* One for each round, or the row's time if it has none; the caller frees them. */
struct export_sample *export_samples(const struct row *row, size_t *count);
