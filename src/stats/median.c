#include "stats/stats.h"

#include "util/mem.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *a, const void *b)
{
	const double x = *(const double *)a, y = *(const double *)b;

	return (x > y) - (x < y);
}

void sort_values(double *values, size_t count)
{
	if (count)
		qsort(values, count, sizeof(*values), ascending);
}

/*
 * The largest k with P(fewer than k heads in n tosses) <= alpha / 2. Wilcoxon's interval is
 * narrower in normal noise, but misses too often where only one side has a slow mode.
 */
static size_t sign_rank(size_t n, double alpha)
{
	/* In logarithms, since 2^-n underflows. */
	double log_chance = -(double)n * M_LN2, tail = 0;
	size_t k = 0;

	while (2 * k < n && (tail += exp(log_chance)) <= alpha / 2) {
		log_chance += log((double)(n - k) / (double)(k + 1));
		k++;
	}
	return k;
}

/* Robbins's likelihood ratio against a fair coin, mixed over Jeffreys's prior for an unfair one. */
static double log_evidence(size_t heads, size_t n)
{
	return (double)n * M_LN2 + lgamma((double)heads + 0.5) + lgamma((double)(n - heads) + 0.5) -
	       lgamma((double)n + 1) - log(M_PI);
}

double sign_evidence(const double *values, size_t count)
{
	size_t above = 0, below = 0;

	for (size_t i = 0; i < count; i++) {
		above += values[i] > 0;
		below += values[i] < 0;
	}
	return exp(log_evidence(above, above + below));
}

/* By Ville's inequality, a fair coin ever gives evidence of 1 / alpha with a chance below alpha. */
static size_t running_rank(size_t n, double alpha)
{
	size_t k = 0;

	while (2 * k < n && log_evidence(k, n) >= -log(alpha))
		k++;
	return k;
}

struct estimate ranked_estimate(const double *values, size_t count, size_t rank)
{
	struct estimate estimate = { NAN, NAN, NAN };

	if (!count)
		return estimate;

	double *sorted = xcalloc(count, sizeof(*sorted));

	for (size_t i = 0; i < count; i++)
		sorted[i] = values[i];
	sort_values(sorted, count);
	estimate.value = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
	if (rank) {
		estimate.low = sorted[rank - 1];
		estimate.high = sorted[count - rank];
	}
	free(sorted);
	return estimate;
}

double median(const double *values, size_t count)
{
	return ranked_estimate(values, count, 0).value;
}

struct estimate median_estimate(const double *values, size_t count, double alpha)
{
	return ranked_estimate(values, count, sign_rank(count, alpha));
}

struct estimate running_estimate(const double *values, size_t count, double alpha)
{
	return ranked_estimate(values, count, running_rank(count, alpha));
}

static size_t first_with_rank(size_t nr_comparisons, size_t (*rank)(size_t n, double alpha))
{
	const double alpha = ALPHA / (double)(nr_comparisons ? nr_comparisons : 1);
	size_t pairs = 1;

	while (!rank(pairs, alpha))
		pairs++;
	return pairs;
}

size_t pairs_needed(size_t nr_comparisons)
{
	return first_with_rank(nr_comparisons, sign_rank);
}

size_t running_pairs_needed(size_t nr_comparisons)
{
	return first_with_rank(nr_comparisons, running_rank);
}
