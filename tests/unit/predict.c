#include "unit.h"

#include "analysis/predict/predict.h"

#include <stdlib.h>

#define ROUNDS 7

static struct document doc;
static struct activity activity;
static struct comparison comparison;
static struct prices prices;
static struct prediction prediction;

/* B's rounds lie evenly from change_ns - noise_ns to change_ns + noise_ns above A's. */
static void add_row(const char *name, const char *calls, double base_ns, double change_ns,
		    double noise_ns)
{
	for (int side = 0; side < 2; side++) {
		struct row *row = result_add_row(&doc.results[side], name, as_copies(1));

		row->calls = xstrdup(calls);
		for (int i = -ROUNDS / 2; i <= ROUNDS / 2; i++)
			round_add_batch(row_add_round(row), 1,
					base_ns + side * (change_ns + noise_ns * i / 3));
		row_summarise(row);
	}
}

static struct row *last_row(int side)
{
	return &doc.results[side].rows[doc.results[side].nr_rows - 1];
}

static void add_calls(const char *name, double count)
{
	struct call_total *call = PUSH(activity.calls, activity.nr_calls);

	snprintf(call->name, sizeof(call->name), "%s", name);
	call->count = count;
}

/* A bare entry costs 10 ns more, give or take 1. */
static int set_up(void **state)
{
	(void)state;
	document_add_result(&doc);
	document_add_result(&doc);
	add_row("syscall/getpid", "getpid", 100, 10, 1);
	activity = EMPTY_ACTIVITY;
	activity.elapsed_s = 1;
	return 0;
}

static int tear_down(void **state)
{
	(void)state;
	prediction_free(&prediction);
	prices_free(&prices);
	comparison_free(&comparison);
	activity_free(&activity);
	document_free(&doc);
	doc = (struct document){ 0 };
	return 0;
}

static double extra_ns(bool paired)
{
	struct error err;

	doc.paired = paired;
	comparison_free(&comparison);
	comparison_of_document(&comparison, &doc);
	assert_int_equal(prices_make(&prices, &comparison, 1, &err), 0);
	predict(&prediction, &prices, &activity);
	return prediction.extra_s.value * 1e9;
}

static void own_rows_and_bare_entries(void **state)
{
	(void)state;
	add_row("syscall/read", "read", 200, 30, 2);
	add_calls("ioctl", 1000);
	add_calls("read", 3000);
	assert_close(extra_ns(true), 3000 * 30 + 1000 * 10, 1e-6);
	assert_close(prediction.extra_s.low * 1e9, 3000 * 28 + 1000 * 9, 1e-6);
	assert_close(prediction.extra_s.high * 1e9, 3000 * 32 + 1000 * 11, 1e-6);
	assert_close(prediction.ratio.value, 1.0001, 1e-12);
	assert_close(prediction.entry_calls, 1000, 0);
	assert_string_equal(prediction.terms[0].name, "read");
}

static void the_invalid_call_is_the_better_entry(void **state)
{
	(void)state;
	add_row("entry/invalid", "invalid", 90, 7, 0);
	add_calls("ioctl", 100);
	assert_close(extra_ns(false), 700, 1e-6);
}

static void except_under_a_filter(void **state)
{
	(void)state;
	add_row("entry/invalid", "invalid", 90, 70, 0);
	doc.results[1].side = json_pack("{ss}", "with", "seccomp");
	add_calls("ioctl", 100);
	assert_close(extra_ns(true), 1000, 1e-6);
}

static void a_row_about_as_precise_as_the_entry_is_kept(void **state)
{
	(void)state;
	add_row("syscall/read", "read", 200, 16, 18);
	add_calls("read", 100);
	assert_close(extra_ns(true), 1600, 1e-6);
}

static void a_pair_is_charged_once(void **state)
{
	(void)state;
	add_row("syscall/close", "openat close", 900, 100, 1);
	add_row("syscall/openat", "openat close", 1000, 100, 1);
	add_calls("close", 60);
	add_calls("openat", 50);
	assert_close(extra_ns(true), 50 * 100 + 10 * 10, 1e-6);
	assert_string_equal(prediction.terms[0].name, "openat+close");
	assert_close(prediction.entry_calls, 10, 0);
}

static void polling_is_not_charged_as_forking(void **state)
{
	(void)state;
	add_row("syscall/clone", "clone exit wait4", 90000, 5000, 10);
	add_row("syscall/wait4", "clone exit wait4", 80000, 5000, 10);
	add_calls("clone", 2);
	add_calls("wait4", 1002);
	assert_close(extra_ns(true), 2 * 5000 + 1000 * 10, 1e-6);
}

static void a_call_keeps_its_row_without_the_partner(void **state)
{
	(void)state;
	add_row("syscall/fsync", "pwrite64 fsync", 300000, 50000, 1000);
	add_row("syscall/pwrite64", "pwrite64", 500, 20, 1);
	add_calls("fsync", 10);
	add_calls("pwrite64", 4);
	assert_close(extra_ns(true), 4 * 50000 + 6 * (50000 - 10), 1e-6);
}

static void noise_does_not_swamp_the_answer(void **state)
{
	const bool paired = *state;

	add_row("syscall/fsync", "fsync", 300000, 4000, 9000);
	add_calls("fsync", 1000);
	assert_close(extra_ns(paired), 1000 * 10, 1e-6);
	assert_close(prediction.noisy_calls, 1000, 0);
	assert_close(prediction.hidden_s * 1e9, 1000 * (13000 - 10), 1e-3);
}

static void rows_that_cannot_give_a_price_are_passed_over(void **state)
{
	(void)state;
	add_row("syscall/futex", "futex?", 1000, 500, 0);
	add_row("syscall/execve", "execve ...", 1000, 500, 0);
	add_row("syscall/read", "read", 1000, 500, 0);
	row_abandon(last_row(1), ROW_SKIPPED, "not here");
	add_calls("futex", 1);
	add_calls("execve", 1);
	add_calls("read", 1);
	assert_close(extra_ns(true), 30, 1e-6);
	assert_close(prediction.entry_calls, 3, 0);
}

static void a_switch_excludes_the_calls_that_cause_it(void **state)
{
	(void)state;
	add_row("sched/pingpong", "write*2 read*2", 3000, 640, 1);
	for (int side = 0; side < 2; side++) {
		last_row(side)->part = xstrdup("switch");
		last_row(side)->parts = 2;
	}
	add_row("entry/page-fault", "", 500, 50, 1);
	activity.switches = 7;
	activity.faults = 100;
	assert_close(extra_ns(true), 7 * (640 - 4 * 10) / 2.0 + 100 * 50, 1e-6);
	assert_int_equal(prediction.unpriced.count, 0);
}

static void faults_inside_a_row_are_not_charged_again(void **state)
{
	(void)state;
	add_row("entry/page-fault", "", 500, 50, 1);
	add_row("syscall/fork", "fork", 90000, 5000, 10);
	for (size_t i = 0; i < ROUNDS; i++)
		last_row(0)->rounds[i].counters = json_pack("{si}", "page_faults", 8);
	add_calls("fork", 10);
	activity.faults = 100;
	activity.switches = 5;
	assert_close(extra_ns(true), 10 * 5000 + 20 * 50, 1e-6);
	assert_string_equal(prediction.unpriced.at[0], "context switches (no row sched/pingpong)");
}

static void extra_work_spreads_over_busy_cpus(void **state)
{
	(void)state;
	add_calls("ioctl", 1000);
	activity.busy_cpus = 4;
	assert_close(extra_ns(true), 1000 * 10 / 4.0, 1e-6);
}

static void impossible_counts_are_pointed_out(void **state)
{
	(void)state;
	add_calls("ioctl", 1e8);
	assert_close(extra_ns(true), 1e9, 1e-3);
	assert_int_equal(prediction.notices.count, 1);
	assert_contains(prediction.notices.at[0].text, "do not fit");
}

#define TEST(name, state) cmocka_unit_test_prestate_setup_teardown(name, set_up, tear_down, state)

UNIT("predict")
{
	const struct CMUnitTest tests[] = {
		TEST(own_rows_and_bare_entries, NULL),
		TEST(the_invalid_call_is_the_better_entry, NULL),
		TEST(except_under_a_filter, NULL),
		TEST(a_row_about_as_precise_as_the_entry_is_kept, NULL),
		TEST(a_pair_is_charged_once, NULL),
		TEST(polling_is_not_charged_as_forking, NULL),
		TEST(a_call_keeps_its_row_without_the_partner, NULL),
		TEST(noise_does_not_swamp_the_answer, NULL),
		TEST(noise_does_not_swamp_the_answer, &doc),
		TEST(rows_that_cannot_give_a_price_are_passed_over, NULL),
		TEST(a_switch_excludes_the_calls_that_cause_it, NULL),
		TEST(faults_inside_a_row_are_not_charged_again, NULL),
		TEST(extra_work_spreads_over_busy_cpus, NULL),
		TEST(impossible_counts_are_pointed_out, NULL),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
