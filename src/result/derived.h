/* Figures that follow from a row. Each is NAN where it does not apply. */
#pragma once

#include "result/result.h"
#include "stats/stats.h"

/* In row->unit. */
double row_rate(const struct row *row);
/* Not where the benchmark doubted its parts. */
double row_ns_per_part(const struct row *row);
double row_tsc_ticks(const struct row *row);

/*
 * Gives one value for each pair of rounds, and their number in *count: the median of
 * contrast(base, other) over the turns, or for a deferred row, that of the rounds' totals.
 */
double *rows_contrast(const struct row *base, const struct row *other,
		      double (*contrast)(double base_ns, double other_ns), size_t *count);
/* The same, of other's time less base's. */
double *rows_differences_ns(const struct row *base, const struct row *other, size_t *count);
/* The row's time less its twin's. */
struct estimate row_twin_difference_ns(const struct result *result, const struct row *row);
/* The same benchmark in one task: of the same kind if there is one, or else a process. */
const struct row *row_alone(const struct result *result, const struct row *row);
/* Its throughput over that of as many lone tasks: 1 for perfect scaling. NAN without a lone one. */
double row_efficiency(const struct result *result, const struct row *row);
/* The throughput of its slowest and its fastest task, as low and high, over their mean. */
struct estimate row_fairness(const struct row *row);

/* How steady the machine was during a run, by the getpid batches before those of all its rows. */

/* getpid is slow when it takes this many times its low time. */
#define UNSTEADY 1.1

/* Once its rows are complete: sets its steadiness. */
void result_summarise(struct result *result);
/* Adds a notice if its high time is slow. */
void steadiness_check(struct notices *notices, const struct result *result);

/* The notices of a result, from all that have some. */

/* That figures are partial or emulated is said above them, and not among the warnings. */
void notices_add_banners(struct notices *notices, bool partial, bool emulated);
bool notice_is_banner(const struct notice *notice);
/* Gathers those of the result, its host and its rows: of all, unless some are named. */
void result_notices(struct notices *all, const struct result *result, const char *side,
		    const struct words *row_names);

#define COUNTS_ARE_NOT_TIME \
	"Counts are not time: one instruction can take a fraction of a cycle, or hundreds."
