/* What can be measured of a row. Each metric gives a value for a round, and one for the row. */
#pragma once

#include "result/result.h"

enum metric_kind {
	METRIC_TIME,
	METRIC_WAITING,
	METRIC_PERCENTILE,
	METRIC_COUNTER,
	METRIC_GETPIDS,	 /* the time, in calls of getpid */
	METRIC_SHARING,	 /* how the tasks of a window shared the machine */
	METRIC_FUNCTION, /* the time in the one that the key names; these are not in the table */
	METRIC_COUNT,	 /* of kernel instructions, which has a range in place of rounds */
	METRIC_SHARED_LINES,
	NR_METRIC_KINDS,
};

struct metric {
	const char *name; /* "p99.9", "page_faults" */
	const char *title;
	const char *key; /* in a row's CSV, and in its "latency" or "counters_per_op" */
	double fraction; /* of a percentile */
	enum metric_kind kind;
	bool compared; /* it is among a comparison's "metrics" */
	double (*of_round)(const struct metric *metric, const struct row *row,
			   const struct round *round);
	/* Without this, a row's value is the median of its rounds'. */
	double (*of_row)(const struct metric *metric, const struct row *row);
};

/* Places in the table. */
enum {
	AT_TIME,
	AT_WAITING,
	AT_P50,
	AT_P90,
	AT_P99,
	AT_P999,
	AT_CYCLES,
	AT_INSTRUCTIONS,
	AT_BRANCH_MISSES,
	AT_DTLB_MISSES,
	AT_PAGE_FAULTS,
	AT_CONTEXT_SWITCHES,
	AT_GETPIDS,
	AT_IDLE,
	AT_SLOWEST,
	AT_FASTEST,
	AT_COUNT,
	AT_SHARED_LINES,
	NR_METRICS,
};

extern const struct metric metrics[NR_METRICS];

/* What its rows have in the first place: a time, or a count. */
const struct metric *result_metric(const struct result *result);
/* The time in one kernel function, from profiles. */
struct metric function_metric(const char *name);

#define for_each_metric(at, of_kind)                                                   \
	for (const struct metric *(at) = metrics; (at) < metrics + NR_METRICS; (at)++) \
		if ((at)->kind == (of_kind))

/* The share of waiting from which a round counts as disturbed. */
#define DISTURBED 0.15

/* NAN where it was not measured, as for a percentile unless some operation lies beyond it. */
double metric_of_round(const struct metric *metric, const struct row *row,
		       const struct round *round);
double metric_of_row(const struct metric *metric, const struct row *row);
/* A new array with the value of each round that has one, and their number in *count. */
double *metric_values(const struct metric *metric, const struct row *row, size_t *count);
double row_waiting(const struct row *row);

struct bucket {
	double from_ns, to_ns, count;
};

struct bucket latency_bucket_at(const json_t *histogram, size_t index);
double row_latency_samples(const struct row *row);
/* Of one round, or for NULL of the whole row. */
double percentile_ns(const struct row *row, const struct round *round, double fraction);
/* {"cycles": 310.5, ...} for every counter that was read, or NULL. */
json_t *row_counters_per_op(const struct row *row);
