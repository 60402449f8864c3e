/* From samples of any metric to a ratio, an interval and a verdict. */
#include "analysis/judging.h"

#include "result/derived.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

/* Unequal waiting that stretches a time by less, or explains less of its change, is let pass. */
#define LEAST_STRETCH 0.05
#define LEAST_EXPLAINED 0.2
#define MOST_OF_IT (2.0 / 3)
#define MOST_WAITING 0.99

double log_ratio(double base_ns, double other_ns)
{
	return log(other_ns / base_ns);
}

struct estimate as_ratio(struct estimate shift)
{
	return (struct estimate){ exp(shift.value), exp(shift.low), exp(shift.high) };
}

static double unscaled(double value)
{
	return value;
}

/* The logarithm of how much longer work takes that waits for this share of the time. */
static double stretch(double waiting)
{
	return isnan(waiting) ? 0 : -log(1 - fmin(waiting, MOST_WAITING));
}

/* These two estimate how much larger the side's values are, once scaled. */
static struct estimate paired_shift(const struct change *change, const struct metric *metric,
				    double (*scale)(double), bool running, double alpha,
				    size_t *count)
{
	const struct row *base = change->baseline, *row = change->row;
	/* Times pair turn by turn, and the rest round by round. */
	AUTO_FREE double *shifts =
		metric == &metrics[AT_TIME] ? rows_contrast(base, row, log_ratio, count) : NULL;

	for (size_t i = 0; metric != &metrics[AT_TIME] && i < MIN(base->nr_rounds, row->nr_rounds);
	     i++) {
		const double shift = scale(metric_of_round(metric, row, &row->rounds[i])) -
				     scale(metric_of_round(metric, base, &base->rounds[i]));

		if (!isnan(shift))
			*PUSH(shifts, *count) = shift;
	}

	const struct estimate estimate =
		(running ? running_estimate : median_estimate)(shifts, *count, alpha);

	return estimate;
}

static struct estimate unpaired_shift(struct change *change, double (*scale)(double),
				      size_t nr_intervals)
{
	struct estimate estimate = { NAN, NAN, NAN };
	size_t nr_before, nr_after;
	AUTO_FREE double *before = metric_values(change->metric, change->baseline, &nr_before);
	AUTO_FREE double *after = metric_values(change->metric, change->row, &nr_after);

	for (size_t i = 0; i < nr_before; i++)
		before[i] = scale(before[i]);
	for (size_t i = 0; i < nr_after; i++)
		after[i] = scale(after[i]);
	change->samples = MIN(nr_before, nr_after);
	if (change->samples >= pairs_needed(nr_intervals))
		estimate = shift_estimate(before, nr_before, after, nr_after,
					  ALPHA / (double)nr_intervals);
	return estimate;
}

/* Whether the metric is far enough from 0, in the row and in every round, for a ratio. */
static bool is_positive(const struct metric *metric, const struct row *row)
{
	const double least = rules_of(metric)->least;

	for (size_t i = 0; metric != &metrics[AT_TIME] && i < row->nr_rounds; i++)
		if (metric_of_round(metric, row, &row->rounds[i]) <= least)
			return false;
	return metric_of_row(metric, row) > least;
}

void judge_samples(struct change *change, size_t nr_intervals)
{
	const struct comparison *comparison = change->comparison;
	const struct saved_side *sides = comparison->sides->at;
	const struct metric *metric = change->metric;
	const bool paired = comparison->sampling == SAMPLING_PAIRS;
	const bool ratio = metric->kind != METRIC_FUNCTION &&
			   is_positive(metric, change->baseline) &&
			   is_positive(metric, change->row);
	double (*scale)(double) = ratio ? log : unscaled;
	struct estimate shift = { NAN, NAN, NAN };

	if (paired)
		shift = paired_shift(change, metric, scale, comparison->adaptive,
				     ALPHA / (double)nr_intervals, &change->samples);
	else if (sides[0].is_directory && sides[change->side].is_directory)
		shift = unpaired_shift(change, scale, nr_intervals);
	else
		change->samples = 1;
	if (change->obstacle)
		shift.low = shift.high = NAN;
	if (ratio) {
		change->ratio = as_ratio(shift);
		if (isnan(shift.value))
			change->ratio.value = change->after / change->before;
		change->after = change->before * change->ratio.value;
		change->verdict = verdict_of(metric, change->ratio, 1, comparison->threshold);
	} else {
		change->difference = shift;
		if (isnan(shift.value))
			change->difference.value = change->after - change->before;
		change->verdict = verdict_of(
			metric, shift, 0,
			fmax(rules_of(metric)->least, comparison->threshold * change->before));
	}
	if (change->obstacle || (!paired && isnan(shift.low)))
		change->verdict = VERDICT_DESCRIPTIVE;
}

/*
 * Sides that take turns on one busy CPU wait alike, but for chance and for what a real change does
 * to the length of a turn. So there it takes more: unequal waiting in most pairs, and much of it.
 */
static bool waiting_explains(const struct change *change, const struct comparison *comparison)
{
	const struct row *base = change->baseline, *row = change->row;
	const double unequal = stretch(row_waiting(row)) - stretch(row_waiting(base));
	const double moved = log(change->ratio.value);

	if (comparison->sampling == SAMPLING_PAIRS && text_is(row->cpus, base->cpus ?: "") &&
	    !comparison->pairs_of_boots) {
		size_t count = 0;
		const struct estimate shift =
			paired_shift(change, &metrics[AT_WAITING], stretch, false, 0.5, &count);

		return !(shift.low <= 0 && shift.high >= 0) &&
		       fabs(shift.value) > fmax(LEAST_STRETCH, MOST_OF_IT * fabs(moved));
	}
	/* Much of it can explain anything: a wake-up of 10 us may wait out a slice of 4 ms. */
	if (unequal * moved > 0 && fabs(unequal) > stretch(DISTURBED))
		return true;
	if (change->verdict == VERDICT_SLOWER || change->verdict == VERDICT_FASTER)
		if (unequal / moved > MOST_OF_IT)
			return true;
	return fabs(unequal) > fmax(LEAST_STRETCH, LEAST_EXPLAINED * fabs(moved));
}

static void withhold(struct change *change, const struct comparison *comparison)
{
	const bool on_side =
		stretch(row_waiting(change->row)) > stretch(row_waiting(change->baseline));

	change->reason =
		xasprintf("other work had %.0f%% of the CPU time on side %s",
			  100 * fmax(row_waiting(change->row), row_waiting(change->baseline)),
			  comparison->labels.at[on_side ? change->side : 0]);
	change->obstacle = OBSTACLE_CONTENTION;
	if (change->verdict == VERDICT_DESCRIPTIVE)
		return;
	change->verdict = VERDICT_INCONCLUSIVE;
	change->ratio = (struct estimate){ NAN, NAN, NAN };
	change->after = change->row->ns_per_op;
}

/* If the estimate stays put, and the interval shrinks with the root of the number of samples. */
static size_t samples_to_settle(const struct comparison *comparison, const struct change *change)
{
	const struct estimate ratio = change->ratio;
	const double threshold = comparison->threshold, moved = ratio.value - 1;
	const double below = ratio.value - ratio.low, above = ratio.high - ratio.value;

	if (isnan(ratio.low))
		return comparison->samples_needed;

	const double shrink = fabs(moved) > threshold ? (moved > 0 ? below : above) / fabs(moved)
						      : fmax(below / (threshold + moved),
							     above / (threshold - moved));
	/* Half as many again, since that is only where the odds are even. */
	const double samples = 1.5 * shrink * shrink * (double)change->samples;

	return samples <= MOST_SAMPLES_TO_SUGGEST ? (size_t)ceil(samples / 10) * 10 : 0;
}

/* A row with too few pairs for an interval in this table may have one if it is taken alone. */
static double largest_hidden(const struct comparison *comparison, const struct change *change)
{
	struct estimate ratio = change->ratio;
	size_t count = 0;

	if (change->screened)
		ratio = as_ratio(paired_shift(change, &metrics[AT_TIME], log, comparison->adaptive,
					      ALPHA, &count));
	return fmax(ratio.high - 1, 1 - ratio.low);
}

static void size_up_doubt(const struct comparison *comparison, struct change *change)
{
	change->screened = comparison->adaptive && isnan(change->ratio.low);
	change->could_hide = largest_hidden(comparison, change);
	change->samples_to_settle = samples_to_settle(comparison, change);
}

void times_judge(struct comparison *comparison)
{
	for (size_t i = 0; i < comparison->nr_changes; i++) {
		struct change *change = &comparison->changes[i];

		if (change->obstacle == OBSTACLE_ABSENT)
			continue;
		judge_samples(change, comparison->nr_compared);
		if (!change->obstacle && waiting_explains(change, comparison))
			withhold(change, comparison);
		else if (change->verdict == VERDICT_INCONCLUSIVE)
			size_up_doubt(comparison, change);
	}
	profiles_blame(comparison);
	comparison_add_geomeans(comparison);
}

void judge_beside_time(struct change *change, size_t nr_changes)
{
	if (change->obstacle != OBSTACLE_CONTENTION || change->verdict == VERDICT_DESCRIPTIVE)
		judge_samples(change, nr_changes);
	if (!change->obstacle && !change->samples) {
		change->obstacle = OBSTACLE_FEW_OPERATIONS;
		change->reason = xstrdup("no single round has enough operations for it");
	}
}
