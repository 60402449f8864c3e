/* Seeded simulations of noisy machines: do the intervals hold the truth as often as they claim? */
#include "noise.h"
#include "unit.h"

#include "analysis/comparison.h"
#include "analysis/runs.h"

#define TRIALS 1000

struct experiment {
	size_t nr_rows, pairs;
	double ratio;
	bool deferred;
};

struct outcome {
	double missed; /* share of tables in which any interval lacks the truth */
	double slower; /* share of tables in which every row is called slower */
};

static void count(struct outcome *outcome, struct comparison *comparison, double ratio)
{
	bool missed = false;

	for (size_t i = 0; i < comparison->nr_changes; i++)
		missed |= !(comparison->changes[i].ratio.low <= ratio &&
			    ratio <= comparison->changes[i].ratio.high);
	outcome->missed += (double)missed / TRIALS;
	outcome->slower +=
		(double)(comparison_nr_with(comparison, VERDICT_SLOWER) == comparison->nr_rows) /
		TRIALS;
	comparison_free(comparison);
}

static void interleave(struct machine *machine, struct document *doc, struct experiment plan)
{
	document_add_result(doc);
	document_add_result(doc);
	machine->level = 0;
	for (unsigned int i = 0; i < plan.nr_rows; i++) {
		const char name[] = { 'g', '/', (char)('a' + i), 0 };
		struct row *rows[] = { result_add_row(&doc->results[0], name, as_copies(1)),
				       result_add_row(&doc->results[1], name, as_copies(1)) };

		rows[0]->deferred = rows[1]->deferred = plan.deferred;
		for (size_t pair = 0; pair < plan.pairs; pair++)
			add_pair(machine, rows, plan.ratio);
		row_summarise(rows[0]);
		row_summarise(rows[1]);
	}
}

static struct outcome simulate_ab(const struct noise *noise, struct experiment plan)
{
	struct machine machine = { { 1 + (uint64_t)(noise - noises) }, noise, 0 };
	struct outcome outcome = { 0, 0 };

	for (int trial = 0; trial < TRIALS; trial++) {
		struct document doc = { .paired = true, .threshold = NAN };
		struct comparison comparison;

		interleave(&machine, &doc, plan);
		comparison_of_document(&comparison, &doc);
		count(&outcome, &comparison, plan.ratio);
		document_free(&doc);
	}
	return outcome;
}

/* Within three standard errors of theory, on both sides: too wide an interval is wrong as well. */
static void expect_misses(const char *what, const struct noise *noise, double got, double theory)
{
	print_message("%s, %s noise: %.1f%% missed; theory %.1f%%\n", what, noise->name, 100 * got,
		      100 * theory);
	assert_true(got <= ALPHA);
	assert_close(got, theory, 3 * sqrt(theory * (1 - theory) / TRIALS));
}

static void one_paired_row(void **state)
{
	(void)state;
	for (const struct noise *noise = noises; noise < noises + ARRAY_SIZE(noises); noise++) {
		expect_misses("1 row, 6 pairs", noise,
			      simulate_ab(noise, (struct experiment){ 1, 6, 1, false }).missed,
			      2.0 / 64);
		expect_misses("1 deferred row, 20 pairs", noise,
			      simulate_ab(noise, (struct experiment){ 1, 20, 1.05, true }).missed,
			      0.04139);
	}
}

static void whole_table(void **state)
{
	(void)state;
	for (const struct noise *noise = noises; noise < noises + ARRAY_SIZE(noises); noise++)
		expect_misses("9 rows, 9 pairs", noise,
			      simulate_ab(noise, (struct experiment){ 9, 9, 1, false }).missed,
			      1 - pow(1 - 2.0 / 512, 9));
}

static void small_slowdown_is_found(void **state)
{
	(void)state;
	for (const struct noise *noise = noises; noise < noises + ARRAY_SIZE(noises) - 1; noise++) {
		const struct outcome outcome =
			simulate_ab(noise, (struct experiment){ 1, 60, 1.02, false });

		print_message("2%% slower, 60 pairs, %s noise: found in %.1f%%\n", noise->name,
			      100 * outcome.slower);
		assert_true(outcome.slower >= 0.95);
	}
}

/* The median of rounds, where 3 in 10 sit on a second peak, is the first peak's 5/7 quantile. */
static void one_result(void **state)
{
	static const struct noise noise = { "two-peaked", .process = 0.002, .peak = 0.2 };
	const double truth_ns = TRUE_NS * exp(0.002 * 0.565949);
	struct machine machine = { { 7 }, &noise, 0 };
	double missed = 0;

	(void)state;
	for (int trial = 0; trial < TRIALS; trial++) {
		struct document doc = { 0 };
		struct row *row = result_add_row(document_add_result(&doc), "g/a", as_copies(1));

		for (int i = 0; i < 20; i++)
			add_batch(&machine, row_add_round(row), new_process(&machine), 1);
		row_summarise(row);
		missed += (double)!(row->low <= truth_ns && truth_ns <= row->high) / TRIALS;
		document_free(&doc);
	}
	expect_misses("1 result, 20 rounds", &noise, missed, 0.04139);
}

#define BOOTS 6
#define RUNS_A_BOOT 3

static void add_boot(struct machine *machine, struct document *doc, double ratio)
{
	const double boot = 10 * new_process(machine);
	const uint64_t id = rng_next(&machine->rng) >> 1;

	for (int i = 0; i < RUNS_A_BOOT; i++) {
		struct result *run = document_add_result(doc);
		struct row *row = result_add_row(run, "g/a", as_copies(1));

		run->host =
			json_pack("{s:o}", "boot", json_sprintf("%llx", (unsigned long long)id));
		add_batch(machine, row_add_round(row), boot, ratio);
		row_summarise(row);
	}
}

/* Boots alternate between the sides, and differ by far more than the runs within one. */
static double simulate_reboots(const struct noise *noise, bool by_boot)
{
	struct machine machine = { { 11 + (uint64_t)(noise - noises) }, noise, 0 };
	struct outcome outcome = { 0, 0 };
	char label[] = "side";

	for (int trial = 0; trial < TRIALS; trial++) {
		struct document docs[2] = { 0 }, merged[2] = { 0 };
		const struct result *runs[2][BOOTS * RUNS_A_BOOT];
		struct saved_side sides[2];
		struct comparison comparison;

		machine.level = 0;
		for (size_t i = 0; i < (size_t)2 * BOOTS; i++)
			add_boot(&machine, &docs[i % 2], i % 2 ? 1.05 : 1);
		for (size_t side = 0; side < 2; side++) {
			for (size_t i = 0; i < docs[side].nr_results; i++)
				runs[side][i] = &docs[side].results[i];
			runs_merge(document_add_result(&merged[side]), runs[side],
				   docs[side].nr_results, by_boot);
			sides[side] = (struct saved_side){ label, merged[side].results, true,
							   runs[side], docs[side].nr_results };
		}
		comparison_of(&comparison, &(struct sides){ sides, 2, .by_boot = by_boot }, NAN);
		count(&outcome, &comparison, 1.05);
		for (size_t side = 0; side < 2; side++) {
			document_free(&docs[side]);
			document_free(&merged[side]);
		}
	}
	return outcome.missed;
}

static void reboots(void **state)
{
	(void)state;
	expect_misses("6 boots a side", &noises[0], simulate_reboots(&noises[0], true), 38.0 / 924);
	expect_misses("6 boots a side", &noises[2], simulate_reboots(&noises[2], true), 38.0 / 924);

	/* Drift that both sides share in alternation only widens the interval. */
	const double drifting = simulate_reboots(&noises[1], true);
	const double by_run = simulate_reboots(&noises[0], false);

	print_message("6 boots a side, drifting noise: %.1f%% missed\n", 100 * drifting);
	print_message("the same runs counted as independent: %.1f%% missed\n", 100 * by_run);
	assert_true(drifting <= ALPHA);
	assert_true(by_run > 3 * ALPHA);
}

UNIT("intervals")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(one_paired_row),
		cmocka_unit_test(whole_table),
		cmocka_unit_test(small_slowdown_is_found),
		cmocka_unit_test(one_result),
		cmocka_unit_test(reboots),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
