/* Axes and data files: what goes to gnuplot. tests/cli/plot.sh looks at what comes back. */
#include "unit.h"

#include "plot/axis.h"
#include "plot/plot.h"
#include "util/rng.h"

#include <stdlib.h>

enum {
	AXIS_MIN_FIELD = 1,
	AXIS_MAX_FIELD,
	AXIS_LOG_FIELD,
	AXIS_ZERO_FIELD
};

/* axis_finish() makes the table of ticks and then that of axes. */
static double axis_field(const struct chart *chart, size_t field)
{
	return chart->tables[1].fields[field].number;
}

static void assert_ticks(struct axis axis, double low, double high, const char *want)
{
	struct chart chart = { 0 };

	axis.title = "title";
	axis_cover_estimate(&axis, (struct estimate){ low, NAN, NAN });
	axis_cover_estimate(&axis, (struct estimate){ high, NAN, NAN });
	axis_finish(&axis, &chart);

	char *got =
		words_join(&(struct words){ chart.strings.at, chart_count(&chart, "ticks") }, "|");

	assert_string_equal(got, want);
	free(got);
	chart_free(&chart);
}

static void ticks_are_round(void **state)
{
	const struct axis time = { .unit = AXIS_NS, .scale = AXIS_LOG_IF_WIDE };
	const struct axis ratio = { .unit = AXIS_RATIO, .scale = AXIS_LOG_IF_WIDE };
	const struct axis difference = { .unit = AXIS_NS, .scale = AXIS_SIGNED_LOG };

	(void)state;
	assert_ticks(time, 95, 410, "0|100 ns|200 ns|300 ns|400 ns|500 ns");
	assert_ticks(time, 1.5, 3e9, "1 ns|10 ns|100 ns|1 us|10 us|100 us|1 ms|10 ms|100 ms|1 s");
	assert_ticks(ratio, 0.97, 1.05, "-4%|-2%|0|+2%|+4%|+6%");
	assert_ticks(ratio, 0.99, 19, "0.5x|1x|2x|5x|10x|20x");
	assert_ticks(difference, -40, 3000, "-100 ns|-10 ns|0|10 ns|100 ns|1 us|10 us");
	assert_ticks(difference, 100, 300, "0|100 ns|200 ns|300 ns");
	assert_ticks((struct axis){ 0 }, 9e6, 1.1e7, "0|2M|4M|6M|8M|10M|12M");
}

static void zero_gets_a_place_on_a_log_axis(void **state)
{
	struct axis axis = { .title = "size", .unit = AXIS_BYTES, .scale = AXIS_LOG };
	struct chart chart = { 0 };

	(void)state;
	axis_tick(&axis, 1048576, NULL);
	axis_tick(&axis, 0, NULL);
	axis_tick(&axis, 4000, NULL);
	axis_finish(&axis, &chart);
	assert_string_equal(chart.strings.at[0], "0");
	assert_string_equal(chart.strings.at[1], "4000");
	assert_string_equal(chart.strings.at[2], "1M");
	assert_true(axis_field(&chart, AXIS_MIN_FIELD) > 0);
	assert_true(axis_field(&chart, AXIS_MIN_FIELD) < axis_field(&chart, AXIS_ZERO_FIELD));
	assert_true(axis_field(&chart, AXIS_ZERO_FIELD) <= 2000);
	chart_free(&chart);
}

static void axes_hold_their_values(void **state)
{
	struct rng rng = { 1 };

	(void)state;
	for (int i = 0; i < 5000; i++) {
		const enum axis_scale scale = (enum axis_scale)rng_below(&rng, AXIS_SIGNED_LOG + 1);
		const double high = pow(10, 15 * rng_uniform(&rng) - 3);
		const double low = i % 7 ? high / pow(10, 9 * pow(rng_uniform(&rng), 6)) : high;
		struct axis axis = { .title = "", .unit = AXIS_NS, .scale = scale };
		struct chart chart = { 0 };

		axis_cover_estimate(&axis, (struct estimate){ low, NAN, high });
		axis_finish(&axis, &chart);

		const double min = axis_field(&chart, AXIS_MIN_FIELD);
		const double max = axis_field(&chart, AXIS_MAX_FIELD);

		assert_true(min <= low * (1 + 1e-9) && max >= high * (1 - 1e-9) && min < max);
		assert_in_range(chart_count(&chart, "ticks"), 2, 12);
		if (scale == AXIS_FROM_ZERO)
			assert_true(min == 0 && axis_field(&chart, AXIS_LOG_FIELD) == 0);
		chart_free(&chart);
	}
}

static void text_cannot_leave_its_field(void **state)
{
	struct chart chart = { .script = "cost.gp" };
	char *data;
	size_t length;
	FILE *out = xmemstream(&data, &length);

	(void)state;
	CHART_ADD(&chart, "rows", FIELD_TEXT("a", "\"1\t\\n\nEND\n\033\xff"), FIELD_TEXT("b", ""),
		  FIELD_NUMBER("c", INFINITY));
	chart_print_data(out, &chart, false);
	fclose(out);
	assert_contains(data, "\n\"\\00421 \\0134n END \\0134x1b\\0134xff\"\t\"\\0000\"\tNaN\n");
	free(data);
	chart_free(&chart);
}

static void a_missing_script_is_named(void **state)
{
	struct error err;

	(void)state;
	assert_int_equal(chart_save(&(struct chart){ .script = "none.gp" }, NULL, &err), -1);
	assert_contains(err.text, "scripts/gnuplot/none.gp");
}

UNIT("plot")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(ticks_are_round),
		cmocka_unit_test(zero_gets_a_place_on_a_log_axis),
		cmocka_unit_test(axes_hold_their_values),
		cmocka_unit_test(text_cannot_leave_its_field),
		cmocka_unit_test(a_missing_script_is_named),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
