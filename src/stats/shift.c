/*
 * Hodges and Lehmann's estimate of a shift, with the interval that inverts Mann and Whitney's test.
 */
#include "stats/stats.h"

#include "util/mem.h"

#include <math.h>
#include <stdlib.h>

/* Up to here, the number of ways to interleave the two samples fits 128 bits. */
#define MOST_EXACT 128

typedef unsigned __int128 ways_t;

static size_t exact_rank(size_t m, size_t n, double alpha)
{
	const size_t half = m * n / 2;
	ways_t *ways = xcalloc(half + 1, sizeof(*ways));
	double all = 1, tail = 0;
	size_t rank = 0;

	/* U's generating function is the product of (1 - q^(n + i)) / (1 - q^i), i from 1 to m. */
	ways[0] = 1;
	for (size_t i = 1; i <= m; i++) {
		for (size_t u = half; u >= n + i; u--)
			ways[u] -= ways[u - n - i];
		for (size_t u = i; u <= half; u++)
			ways[u] += ways[u - i];
		all = all * (double)(n + i) / (double)i;
	}
	while (rank < half && (tail += (double)ways[rank]) <= all * alpha / 2)
		rank++;
	free(ways);
	return rank;
}

/* U has lighter tails than the normal distribution, so this errs on the wide side. */
static size_t normal_rank(size_t m, size_t n, double alpha)
{
	const double mean = (double)(m * n) / 2, spread = sqrt(mean * (double)(m + n + 1) / 6);
	size_t rank = (size_t)mean;

	while (rank && erfc((mean - (double)rank + 0.5) / spread / M_SQRT2) > alpha)
		rank--;
	return rank;
}

struct estimate shift_estimate(const double *before, size_t nr_before, const double *after,
			       size_t nr_after, double alpha)
{
	const size_t count = nr_before * nr_after;
	const size_t rank = nr_before + nr_after <= MOST_EXACT
				    ? exact_rank(nr_before, nr_after, alpha)
				    : normal_rank(nr_before, nr_after, alpha);
	double *differences = xcalloc(count, sizeof(*differences));

	for (size_t i = 0; i < count; i++)
		differences[i] = after[i / nr_before] - before[i % nr_before];

	const struct estimate shift = ranked_estimate(differences, count, rank);

	free(differences);
	return shift;
}
