/* From samples to a ratio, an interval and a verdict. */
#include "compare/verdict.h"

#include "result/derived.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum verdict verdict_of(struct estimate ratio, double threshold)
{
	if (ratio.low >= 1 - threshold && ratio.high <= 1 + threshold)
		return VERDICT_SAME;
	if (ratio.low > 1 && ratio.value > 1 + threshold)
		return VERDICT_SLOWER;
	if (ratio.high < 1 && ratio.value < 1 - threshold)
		return VERDICT_FASTER;
	return VERDICT_INCONCLUSIVE;
}

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = {
		[VERDICT_SLOWER] = "slower",
		[VERDICT_FASTER] = "faster",
		[VERDICT_SAME] = "same",
		[VERDICT_INCONCLUSIVE] = "inconclusive",
		[VERDICT_DESCRIPTIVE] = "descriptive",
	};

	return names[verdict];
}

static double log_ratio(double base_ns, double other_ns)
{
	return log(other_ns / base_ns);
}

static struct estimate paired_log_ratio(struct change *change, double alpha)
{
	double *ratios = rows_contrast(change->baseline, change->row, log_ratio, &change->samples);
	const struct estimate estimate = median_estimate(ratios, change->samples, alpha);

	free(ratios);
	return estimate;
}

static double *log_times(const struct row *row)
{
	double *logs = xcalloc(row->nr_rounds, sizeof(*logs));

	for (size_t i = 0; i < row->nr_rounds; i++)
		logs[i] = log(round_ns_per_op(row, &row->rounds[i]));
	return logs;
}

static struct estimate unpaired_log_ratio(const struct change *change, double alpha)
{
	double *before = log_times(change->baseline), *after = log_times(change->row);
	const struct estimate estimate = shift_estimate(before, change->baseline->nr_rounds, after,
							change->row->nr_rounds, alpha);

	free(before);
	free(after);
	return estimate;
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

void change_judge(struct change *change, const struct comparison *comparison, bool repeated)
{
	const double alpha = ALPHA / (double)comparison->nr_compared;
	const bool paired = comparison->sampling == SAMPLING_PAIRS;
	struct estimate logs = { NAN, NAN, NAN };

	if (paired) {
		logs = paired_log_ratio(change, alpha);
	} else {
		change->samples =
			repeated ? MIN(change->baseline->nr_rounds, change->row->nr_rounds) : 1;
		if (change->samples >= comparison->samples_needed)
			logs = unpaired_log_ratio(change, alpha);
	}
	change->ratio = (struct estimate){ exp(logs.value), exp(logs.low), exp(logs.high) };
	if (isnan(logs.value))
		change->ratio.value = change->row->ns_per_op / change->baseline->ns_per_op;
	change->side_ns = change->baseline_ns * change->ratio.value;
	change->verdict = paired || !isnan(logs.low)
				  ? verdict_of(change->ratio, comparison->threshold)
				  : VERDICT_DESCRIPTIVE;
	if (change->verdict == VERDICT_INCONCLUSIVE)
		change->samples_to_settle = samples_to_settle(comparison, change);
}
