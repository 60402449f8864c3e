#include "result/derived.h"

#include "stats/stats.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

/* With fewer, those percentiles would be the extremes, so the quartiles stand in. */
#define FEWEST_ROUNDS 11
#define MOST_ROUNDS_NAMED 6

void result_summarise(struct result *result)
{
	double *times_ns = NULL, slow = 0;
	size_t count = 0;

	for (const struct row *row = result->rows; row < result->rows + result->nr_rows; row++) {
		for (size_t i = 0; i < row->nr_rounds; i++) {
			const double ns = round_getpid_ns(&row->rounds[i]);

			if (!isnan(ns))
				*PUSH(times_ns, count) = ns;
		}
	}

	const struct estimate ns = ranked_estimate(
		times_ns, count, count < FEWEST_ROUNDS ? count / 4 + 1 : count / 10 + 1);

	for (size_t i = 0; i < count; i++)
		slow += times_ns[i] > UNSTEADY * ns.low;
	free(times_ns);
	result->steadiness = (struct steadiness){ ns.value, ns.low, ns.high,
						  count ? slow / (double)count : NAN };
}

/* Slow rows sit out some rounds, so only the others tell which round of the run one was. */
static char *when_slow(const struct result *result, double slow_ns)
{
	struct words numbers = { 0 };
	size_t rounds = 0;

	for (size_t i = 0; i < result->nr_rows; i++)
		rounds = MAX(rounds, result->rows[i].nr_rounds);
	for (size_t round = 0; round < rounds; round++) {
		long balance = 0;

		for (const struct row *row = result->rows; row < result->rows + result->nr_rows;
		     row++)
			if (row->nr_rounds == rounds)
				balance += round_getpid_ns(&row->rounds[round]) > slow_ns ? 1 : -1;
		if (balance > 0)
			words_add(&numbers, "%zu", round + 1);
	}

	const size_t count = numbers.count;
	AUTO_FREE char *list = words_take(&numbers, ", ");

	return !count || count > MOST_ROUNDS_NAMED ? xstrdup("")
						   : xasprintf(", above all in round%s %s of %zu",
							       count > 1 ? "s" : "", list, rounds);
}

void steadiness_check(struct notices *notices, const struct result *result)
{
	const struct steadiness getpid = result->steadiness;

	if (!(getpid.high_ns > UNSTEADY * getpid.low_ns))
		return;

	AUTO_FREE char *when = when_slow(result, UNSTEADY * getpid.low_ns);

	notices_add(notices, "unsteady",
		    "the machine was unsteady: getpid went from %.0f to %.0f ns (%+.0f%%), and was "
		    "slow in %.0f%% of the run%s. Prices in getpids depend on that less than times",
		    getpid.low_ns, getpid.high_ns, 100 * (getpid.high_ns / getpid.low_ns - 1),
		    100 * getpid.slow_share, when);
}
