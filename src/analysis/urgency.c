#include "analysis/comparison.h"

#include "analysis/judging.h"
#include "result/derived.h"

#include <math.h>
#include <stdlib.h>

/* Before any other: a row that is not screened yet, or all but certain to have moved. */
#define FIRST 1e9
/* Times the evidence, for a row that seems to lie beyond the threshold. */
#define OF_SUSPECT 4
#define CERTAIN 100
#define MOST_WITHIN_THRESHOLD 3
/* A change is known well enough once it is known to a tenth, or to within the threshold. */
#define PRECISION 0.1

static double urgency_of(struct estimate ratio, double evidence, double threshold)
{
	const double moved = fabs(ratio.value - 1);

	switch (verdict_of(&metrics[AT_TIME], ratio, 1, threshold)) {
	case VERDICT_SAME:
		return 0;
	case VERDICT_INCONCLUSIVE:
		if (moved <= threshold)
			return fmin(fmax(evidence, 1), MOST_WITHIN_THRESHOLD);
		return OF_SUSPECT * evidence < CERTAIN ? OF_SUSPECT * fmax(evidence, 1) : FIRST;
	default:
		return ratio.high - ratio.low > fmax(threshold, PRECISION * moved) ? OF_SUSPECT : 0;
	}
}

double row_urgency(const struct row *base, const struct row *row, double threshold,
		   size_t nr_intervals)
{
	const size_t screen = running_pairs_needed(1);

	/* What only one side can run still gets a time. */
	if (base->status != ROW_MEASURED || row->status != ROW_MEASURED)
		return (base->status == ROW_MEASURED && base->nr_rounds < screen) ||
		       (row->status == ROW_MEASURED && row->nr_rounds < screen);

	size_t count;
	AUTO_FREE double *shifts = rows_contrast(base, row, log_ratio, &count);
	const double urgency = urgency_of(
		as_ratio(running_estimate(shifts, count, ALPHA / (double)nr_intervals)),
		sign_evidence(shifts, count), isnan(threshold) ? DEFAULT_THRESHOLD : threshold);

	return count < screen ? FIRST : urgency;
}
