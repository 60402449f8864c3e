/* The expected ranks and intervals come from SciPy's binomial and Mann-Whitney distributions. */
#include "unit.h"

#include "stats/stats.h"
#include "util/mem.h"

#include <stdlib.h>

/* 1, 2, 3... times the step, so that a bound gives away its rank. */
static double *ramp(size_t count, double step)
{
	double *values = xcalloc(count, sizeof(*values));

	for (size_t i = 0; i < count; i++)
		values[i] = (double)(i + 1) * step;
	return values;
}

static void medians(void **state)
{
	const double values[] = { 9, 1, 7, 3, 1e9 };

	(void)state;
	assert_true(isnan(median(values, 0)));
	assert_close(median(values, 1), 9, 0);
	assert_close(median(values, 4), 5, 0);
	assert_close(median(values, 5), 7, 0);
	assert_close(values[0], 9, 0);
}

static void sign_intervals(void **state)
{
	static const struct {
		size_t count;
		double comparisons, rank;
	} cases[] = {
		{ 6, 1, 1 },  { 8, 1, 1 },    { 9, 1, 2 },    { 10, 1, 2 },	{ 20, 1, 6 },
		{ 20, 9, 4 }, { 40, 200, 9 }, { 100, 1, 40 }, { 2000, 1, 956 }, { 10000, 1, 4902 },
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		double *values = ramp(cases[i].count, 1);
		const struct estimate got =
			median_estimate(values, cases[i].count, ALPHA / cases[i].comparisons);

		assert_close(got.low, cases[i].rank, 0);
		assert_close(got.high, (double)cases[i].count + 1 - cases[i].rank, 0);
		assert_true(isnan(median_estimate(values, 5, ALPHA).low));
		free(values);
	}
}

static void fewest_pairs(void **state)
{
	static const size_t cases[][2] = {
		{ 0, 6 },   { 1, 6 },	 { 2, 7 },    { 9, 9 },	   { 12, 9 },
		{ 13, 10 }, { 200, 13 }, { 204, 13 }, { 205, 14 },
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_int_equal(pairs_needed(cases[i][0]), cases[i][1]);
}

static double shift_rank(size_t m, size_t n, double comparisons)
{
	double *before = ramp(m, -1), *after = ramp(n, (double)m);
	const struct estimate got = shift_estimate(before, m, after, n, ALPHA / comparisons);

	free(before);
	free(after);
	return got.low - (double)m;
}

static void exact_shift_ranks(void **state)
{
	(void)state;
	assert_true(isnan(shift_rank(3, 3, 1)));
	assert_close(shift_rank(4, 4, 1), 1, 0);
	assert_close(shift_rank(6, 6, 1), 6, 0);
	assert_close(shift_rank(5, 8, 1), 7, 0);
	assert_close(shift_rank(8, 5, 1), 7, 0);
	assert_close(shift_rank(10, 10, 1), 24, 0);
	assert_close(shift_rank(20, 20, 1), 128, 0);
	assert_close(shift_rank(9, 9, 9), 10, 0);
	assert_close(shift_rank(13, 20, 200), 36, 0);
	assert_close(shift_rank(64, 64, 1), 1637, 0);
	assert_close(shift_rank(6, 120, 1), 190, 0);
}

/* The upper ends are the exact ranks: a higher one would make the interval too narrow. */
static void approximate_shift_ranks(void **state)
{
	(void)state;
	assert_in_range((size_t)shift_rank(70, 70, 1), 1975, 1980);
	assert_in_range((size_t)shift_rank(70, 70, 200), 1560, 1581);
	assert_in_range((size_t)shift_rank(6, 200, 1), 315, 320);
}

static void worked_shift(void **state)
{
	const double before[] = { 10.1, 9.8, 10.4, 10.0, 9.9, 10.7, 10.2 };
	const double after[] = { 10.9, 10.3, 11.4, 10.8, 10.6, 11.0, 12.5, 10.5 };
	const struct estimate got = shift_estimate(before, 7, after, 8, ALPHA);

	(void)state;
	assert_close(got.value, 0.7, 1e-12);
	assert_close(got.low, 0.3, 1e-12);
	assert_close(got.high, 1.3, 1e-12);
}

UNIT("stats")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(medians),
		cmocka_unit_test(sign_intervals),
		cmocka_unit_test(fewest_pairs),
		cmocka_unit_test(exact_shift_ranks),
		cmocka_unit_test(approximate_shift_ranks),
		cmocka_unit_test(worked_shift),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
