/* Does the 95% survive choosing by looking, and does the time go where it should? */
#include "noise.h"
#include "unit.h"

#include "analysis/comparison.h"
#include "run/effort.h"
#include "run/plan.h"
#include "run/record.h"
#include "side/local.h"

#define TRIALS 300
#define ROWS 8
#define SLOW_ROW (ROWS - 1)
#define PAIR_NS (6 * NS_PER_MS)
#define SLOW_PAIR_NS (120 * NS_PER_MS)
#define LONGEST 300

/* The exact chance that some interval misses the median, if there is one after every value. */
static double chance_of_any_miss(struct estimate (*estimate)(const double *, size_t, double))
{
	double values[LONGEST], paths[LONGEST + 1] = { 1 }, missed = 0;

	for (size_t n = 1; n <= LONGEST; n++) {
		values[n - 1] = (double)n;

		const double rank = estimate(values, n, ALPHA).low;

		for (size_t below = n + 1; below--;)
			paths[below] = (paths[below] + (below ? paths[below - 1] : 0)) / 2;
		for (size_t below = 0; below <= n; below++) {
			if ((double)below < rank || (double)(n - below) < rank) {
				missed += paths[below];
				paths[below] = 0;
			}
		}
	}
	return missed;
}

static void running_intervals_bear_looking(void **state)
{
	const double running = chance_of_any_miss(running_estimate);
	const double fixed = chance_of_any_miss(median_estimate);

	(void)state;
	print_message("a look after each of %d pairs: %.1f%% missed; with fixed intervals %.1f%%\n",
		      LONGEST, 100 * running, 100 * fixed);
	assert_true(running <= ALPHA && running > ALPHA / 4);
	assert_true(fixed > 4 * ALPHA);
	/* Heads n times give the evidence 2^n C(2n, n) / 4^n: 14.4 for 6, and 26.8 for 7. */
	assert_close(sign_evidence((const double[]){ 1, 2, 3, 4, 5, 6, 0 }, 7), 924.0 / 64, 1e-9);
	assert_int_equal(running_pairs_needed(1), 7);
	assert_int_equal(running_pairs_needed(287), 16);
}

struct trial {
	double ratios[ROWS];
	int64_t budget_ns; /* 0 for rounds that end as rows settle */
	int64_t start_ns;  /* of a pair of sides */

	struct document doc;
	struct comparison comparison;
	int64_t elapsed_ns;
};

static void make_plan(struct plan *plan, const struct trial *trial)
{
	static struct bench *benches;
	static char names[ROWS][4];

	benches = benches ?: xcalloc(ROWS, sizeof(*benches));
	*plan = (struct plan){ 0 };
	while (plan->nr_sides < 2)
		PUSH(plan->sides, plan->nr_sides)->kind = &local_side;
	for (size_t i = 0; i < ROWS; i++) {
		snprintf(names[i], sizeof(names[i]), "g/%c", 'a' + (int)i);
		benches[i] = (struct bench){ .name = names[i],
					     .flags = i == SLOW_ROW ? BENCH_DEFERRED : 0 };
		plan_add_row(plan, &benches[i], as_copies(1));
	}
	plan->pace = (struct pace){ 60, 20, .adaptive = true };
	if (trial->budget_ns)
		plan_set_budget(plan, trial->budget_ns);
}

static void run_trial(struct machine *machine, struct trial *trial)
{
	struct document *doc = &trial->doc;
	struct effort effort;
	struct plan plan;

	make_plan(&plan, trial);
	*doc = (struct document){ .threshold = NAN };
	record_start(doc, &plan);
	effort_start(&effort, &plan);
	trial->elapsed_ns = 0;
	machine->level = 0;
	for (size_t round = 0; effort_choose(&effort, doc, &round, trial->elapsed_ns); round++) {
		trial->elapsed_ns += trial->start_ns;
		for (size_t i = 0; i < ROWS; i++) {
			struct row *rows[] = { &doc->results[0].rows[i], &doc->results[1].rows[i] };
			const int64_t cost_ns = i == SLOW_ROW ? SLOW_PAIR_NS : PAIR_NS;

			if (!effort.rows[i].chosen)
				continue;
			add_pair(machine, rows, trial->ratios[i]);
			effort.rows[i].spent_ns += (double)cost_ns;
			trial->elapsed_ns += cost_ns;
		}
	}
	for (size_t i = 0; i < (size_t)2 * ROWS; i++)
		row_summarise(&doc->results[i % 2].rows[i / 2]);
	comparison_of_document(&trial->comparison, doc);
	effort_free(&effort);
	plan_free(&plan);
}

static void trial_free(struct trial *trial)
{
	comparison_free(&trial->comparison);
	document_free(&trial->doc);
}

static bool misses(const struct trial *trial)
{
	for (size_t i = 0; i < ROWS; i++)
		if (trial->comparison.changes[i].ratio.low > trial->ratios[i] ||
		    trial->comparison.changes[i].ratio.high < trial->ratios[i])
			return true;
	return false;
}

/* Rows at the threshold are the hardest: they stop early only by an error. */
static void table_holds_at_95(void **state)
{
	(void)state;
	for (size_t kind = 0; kind < ARRAY_SIZE(noises); kind += 2) {
		struct machine machine = { { 21 + kind }, &noises[kind], 0 };
		struct trial trial = { { 1, 1.01, 1.01, 1.01, 0.99, 0.99, 1.03, 1 },
				       .start_ns = PAIR_NS };
		double missed = 0, found = 0;

		for (int i = 0; i < TRIALS; i++) {
			trial.budget_ns = i % 2 ? 3 * NS_PER_S : 0;
			run_trial(&machine, &trial);
			missed += (double)misses(&trial) / TRIALS;
			found += (double)(trial.comparison.changes[6].verdict == VERDICT_SLOWER) /
				 TRIALS;
			assert_true(!trial.budget_ns || trial.elapsed_ns <= trial.budget_ns);
			trial_free(&trial);
		}
		print_message("%d rows, %s noise: %.1f%% of tables missed; 3%% found in %.1f%%\n",
			      ROWS, noises[kind].name, 100 * missed, 100 * found);
		assert_true(missed <= ALPHA);
		assert_true(kind || found >= 0.95);
	}
}

static const struct change *change_of(const struct trial *trial, size_t row)
{
	return &trial->comparison.changes[row];
}

static void screened_row_is_never_the_same(void **state)
{
	static const struct noise quiet = { "quiet", .batch = 0.0001 };
	struct machine machine = { { 5 }, &quiet, 0 };
	struct trial trial = {
		{ 1, 1, 1, 1, 1, 1, 1, 1 }, 1600 * NS_PER_MS, PAIR_NS, .elapsed_ns = 0
	};

	(void)state;
	run_trial(&machine, &trial);
	assert_int_equal(change_of(&trial, 0)->verdict, VERDICT_SAME);
	assert_false(change_of(&trial, 0)->screened);
	assert_in_range(change_of(&trial, SLOW_ROW)->samples, 7, 9);
	assert_int_equal(change_of(&trial, SLOW_ROW)->verdict, VERDICT_INCONCLUSIVE);
	assert_true(change_of(&trial, SLOW_ROW)->screened);
	assert_true(change_of(&trial, SLOW_ROW)->could_hide > 0);
	assert_true(change_of(&trial, SLOW_ROW)->could_hide < 0.001);
	trial_free(&trial);

	/* With too few pairs even for that, nothing is known. */
	trial.budget_ns = 600 * NS_PER_MS;
	run_trial(&machine, &trial);
	assert_true(change_of(&trial, SLOW_ROW)->screened);
	assert_true(isnan(change_of(&trial, SLOW_ROW)->could_hide));
	trial_free(&trial);
}

/* However long the cheap rows stay in doubt, the dear one is screened first. */
static void screening_comes_first(void **state)
{
	struct machine machine = { { 8 }, &noises[0], 0 };
	struct trial trial = { { 1.007, 1.007, 1.007, 1.007, 1.007, 1.007, 1.007, 1 },
			       1500 * NS_PER_MS,
			       PAIR_NS,
			       .elapsed_ns = 0 };

	(void)state;
	run_trial(&machine, &trial);
	for (size_t i = 0; i < ROWS; i++)
		assert_true(change_of(&trial, i)->samples >= 7);
	trial_free(&trial);
}

static void it_ends_once_all_are_settled(void **state)
{
	struct machine machine = { { 6 }, &noises[0], 0 };
	struct trial trial = {
		{ 1, 1, 1, 1, 1, 1, 0.8, 1.5 }, 600 * NS_PER_S, PAIR_NS, .elapsed_ns = 0
	};

	(void)state;
	run_trial(&machine, &trial);
	assert_int_equal(comparison_nr_with(&trial.comparison, VERDICT_SAME), ROWS - 2);
	assert_int_equal(change_of(&trial, 6)->verdict, VERDICT_FASTER);
	assert_int_equal(change_of(&trial, SLOW_ROW)->verdict, VERDICT_SLOWER);
	assert_true(trial.elapsed_ns < 10 * NS_PER_S);
	trial_free(&trial);
}

/* Ten pairs of boots are the least for a verdict, and a dear row that moved must be in all. */
static void boots_go_to_the_suspect(void **state)
{
	struct machine machine = { { 7 }, &noises[0], 0 };
	struct trial trial = {
		{ 1, 1, 1, 1, 1, 1, 1, 1.5 }, 700 * NS_PER_S, 60 * NS_PER_S, .elapsed_ns = 0
	};

	(void)state;
	run_trial(&machine, &trial);
	assert_int_equal(change_of(&trial, SLOW_ROW)->verdict, VERDICT_SLOWER);
	assert_true(trial.elapsed_ns <= trial.budget_ns);
	trial_free(&trial);
}

UNIT("effort")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(running_intervals_bear_looking),
		cmocka_unit_test(table_holds_at_95),
		cmocka_unit_test(screened_row_is_never_the_same),
		cmocka_unit_test(screening_comes_first),
		cmocka_unit_test(it_ends_once_all_are_settled),
		cmocka_unit_test(boots_go_to_the_suspect),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
