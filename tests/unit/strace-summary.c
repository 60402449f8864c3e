#include "unit.h"

#include "analysis/predict/predict.h"
#include "util/rng.h"

#include <stdlib.h>

#define TITLES "% time     seconds  usecs/call     calls    errors syscall\n"
#define RULE "------ ----------- ----------- --------- --------- ----------------\n"
#define READS " 60.00    0.000600           2       300           read\n"
#define OPENS " 40.00    0.000400          10        40        13 openat\n"
#define TOTAL "100.00    0.001000           2       340        13 total\n"
#define TABLE TITLES RULE READS OPENS RULE TOTAL
#define PERF_TITLES                                                                               \
	"   syscall  calls  errors  total  min  avg  max  stddev\n  (msec) (msec) (msec) (msec) " \
	"(%)\n  ------- ----- ------ ----- --- --- --- ------\n"
#define PERF_READS "   read 150 0 1.000 0.001 0.002 0.009 4.50%\n"
#define PERF_OPENS "   openat 40 13 1.000 0.001 0.002 0.009 4.50%\n"
#define SYSCOUNT "[10:00:01]\nSYSCALL   COUNT\nread  150\nopenat  20\n\n"

static void expect_counts(const char *text, double reads, double opens, size_t nr_warnings)
{
	struct activity activity = EMPTY_ACTIVITY;
	struct error err;

	if (activity_read_summary(&activity, text, strlen(text), &err))
		fail_msg("%s in\n%s", err.text, text);
	assert_int_equal(activity.nr_calls, 2);
	assert_close(activity_find(&activity, "read")->count, reads, 0);
	assert_close(activity_find(&activity, "openat")->count, opens, 0);
	assert_int_equal(activity.warnings.count, nr_warnings);
	activity_free(&activity);
}

static void expect_error(const char *text, const char *message)
{
	struct activity activity = EMPTY_ACTIVITY;
	struct error err;

	assert_int_equal(activity_read_summary(&activity, text, strlen(text), &err), -1);
	assert_contains(err.text, message);
	activity_free(&activity);
}

static void every_layout_gives_the_same_counts(void **state)
{
	static const char *const forms[] = {
		TABLE,
		/* In older versions the total has no average. */
		TITLES RULE READS OPENS RULE
		"100.00    0.001000                   340        13 total",
		TITLES RULE READS "40.00 0.000400 10 40 openat\n" RULE "100.00 0.001000 340 total",
		TITLES RULE READS "40.00 0.000400 10 40 openat\n" RULE
				  "100.00 0.001000 2 340 total",
		"syscall             errors     calls\n---------------- --------- ---------\n"
		"read                             300\nopenat                  13        40\n"
		"---------------- --------- ---------\ntotal                   13       340\n",
		"    calls % time shortest  longest syscall\n--------- ------ -------- -------- "
		"---\n"
		"      300  60.00 0.000001 0.000009 read\n       40  40.00 0.000002 0.000030 "
		"openat\n"
		"--------- ------ -------- -------- ---\n      340 100.00 0.000001 0.000030 "
		"total\n",
		TITLES RULE
		" 60,00    0,000600           2       300           read\n" OPENS RULE TOTAL,
		"\xef\xbb\xbf"
		"calls syscall\r\n----- -----\r\n300\tread \r\n\r\n40 openat\r\n----- -----\r\n340 "
		"total\r\n",
		"> " TITLES "> " RULE "> " READS "> " OPENS "> " RULE "> " TOTAL,
		"strace: Process 12 attached\nread(3, \"calls syscall\", 13) = 13\n^C" TABLE
		"done\n",
		"results\n------\n1 total\nno newline" TABLE,
		"```text\n" TITLES "\n---\n\n" READS OPENS "\n---\n" TOTAL "```\n",
		"| Calls | Errors | Syscall |\n|--:|--:|:--|\n| 300 | | `read` "
		"|\n|40|13|openat|\n| 340 | 13 | **total** |\n",
		" Summary of events:\n\n a (7), 300 events, 44.0%\n\n" PERF_TITLES PERF_READS
		" idle (8), 1 events, 0.1%\n" PERF_TITLES
		" b c (9), 380 events, 55.9%\n" PERF_TITLES PERF_OPENS
		"\t\tENOENT: 13\n" PERF_READS,
		"a (7), 680 events, 99.0%, 0.000 msec\nsyscall calls min avg max stddev\nread 300 "
		"0.1 0.2 0.3 1.00%\nopenat 40 0.1 0.2 0.3 1.00%\n",
		TITLES RULE READS "a child says 1 2 3\n" OPENS RULE TOTAL,
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(forms); i++)
		expect_counts(forms[i], 300, 40, 0);
}

static void tables_add_up_with_a_warning(void **state)
{
	(void)state;
	expect_counts(TABLE "System call usage summary for 32 bit mode:\n" TABLE, 600, 80, 1);
	expect_counts(TABLE TABLE TABLE, 900, 120, 1);
}

static void what_may_be_missing_is_a_warning(void **state)
{
	(void)state;
	expect_counts(TITLES RULE READS OPENS "...\n", 300, 40, 1);
	expect_counts(TITLES READS OPENS, 300, 40, 1);
	expect_counts(PERF_TITLES PERF_READS PERF_OPENS, 150, 40, 1);
	expect_counts("a (7), 9000 events, 99.0%\n" PERF_TITLES PERF_READS PERF_OPENS, 150, 40, 1);
	expect_counts("a (7), 380 events, 9.0%\n" PERF_TITLES PERF_READS PERF_OPENS "<SNIP>\n", 150,
		      40, 1);
	expect_counts(SYSCOUNT "Detaching...\nexit 1\n", 150, 20, 1);
	expect_counts(SYSCOUNT SYSCOUNT, 300, 40, 2);
	expect_counts("SYSCALL COUNT TIME (us)\nread 300 12.500\nopenat 40 7.250\n", 300, 40, 1);
}

static void expect_count(const char *text, const char *name, double count)
{
	struct activity activity = EMPTY_ACTIVITY;
	struct error err;

	if (activity_read_summary(&activity, text, strlen(text), &err))
		fail_msg("%s in\n%s", err.text, text);
	assert_non_null(activity_find(&activity, name));
	assert_close(activity_find(&activity, name)->count, count, 0);
	assert_int_equal(activity.warnings.count, 1);
	activity_free(&activity);
}

static void calls_without_a_known_name_count(void **state)
{
	(void)state;
	expect_count(TITLES RULE READS "...\n" RULE TOTAL, "(rows left out)", 40);
	expect_count(TITLES RULE READS RULE "100.00 0.001000 340 13 total\n", "(rows left out)",
		     40);
	expect_count(TITLES RULE READS "100.00 0.001000 2 340 total\n", "(rows left out)", 40);
	expect_count("SYSCALL COUNT\n[unknown: 435] 7\npread 5\n", "unknown", 7);
	expect_count("SYSCALL COUNT\n[unknown: 435] 7\npread 5\n", "pread64", 5);
	expect_count("calls syscall\n--- ---\n3 restart_syscall\n--- ---\n4 total\n",
		     "restart_syscall", 3);
}

static void damage_is_refused(void **state)
{
	(void)state;
	expect_error("", "no summary table");
	expect_error("read(3, \"\", 1) = 0\n", "no summary table");
	expect_error("\n" TITLES RULE, "the table at line 2 has no row");
	expect_error(TITLES RULE READS READS RULE TOTAL, "line 6: the rows add up to 600 calls");
	expect_error(TITLES RULE READS "40.00 0.000400 10 4", "line 4: this row does not fit");
	expect_error(TITLES RULE READS "40.00 10 40 openat\n" RULE TOTAL, "line 4: this row");
	expect_error(TITLES RULE READS "100.00 0.9 2000 450 total\n", "line 4: cannot tell");
	expect_error(PERF_TITLES "read 150 1.000 0.001 0.002 0.009 4.50%\n", "line 4: this row");
	expect_error(TITLES READS "40.00 0.000400 10 40 openat <-- look\n", "line 3: this row");
	expect_error("SYSCALL COUNT\nread 9\nwrite 12k\n", "line 3: this row");
	expect_error("[10:00:01]\nPID    COMM    COUNT\n7 dd 300\n",
		     "line 2: this table counts by process");
	expect_error("Tracing failed syscalls, printing top 10...\n" SYSCOUNT, "only failed calls");
	expect_error(TABLE SYSCOUNT, "line 8: a table of syscount follows one of strace");
	expect_error(TITLES RULE " 60.00 0.1 2 3.5 read\n", "line 3: '3.5' is not a number");
	expect_error(TITLES RULE " 60.00 0.1 2 99999999999999999999 read\n", "not a number");
	expect_error("% time seconds usecs/call calls errors syscall more\n" RULE READS RULE
		     "100.00 0.000000 0 300 total",
		     "no row that fits");
	expect_error("seconds syscall\n------- -------\n0.1 read\n", "no column 'calls'");
}

/* Whatever one byte is turned into, the total is still right, or the user is told. */
static void no_damage_changes_the_total(void **state)
{
	struct rng rng = { 7 };

	(void)state;
	for (int i = 0; i < 20000; i++) {
		struct activity activity = EMPTY_ACTIVITY;
		char text[] = TABLE;
		struct error err;

		text[rng_below(&rng, sizeof(text) - 1)] = (char)rng_below(&rng, 256);
		if (!activity_read_summary(&activity, text, sizeof(text) - 1, &err) &&
		    activity_total_calls(&activity) != 340 && !activity.warnings.count)
			fail_msg("misread:\n%s", text);
		activity_free(&activity);
	}
}

UNIT("strace-summary")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_layout_gives_the_same_counts),
		cmocka_unit_test(tables_add_up_with_a_warning),
		cmocka_unit_test(what_may_be_missing_is_a_warning),
		cmocka_unit_test(calls_without_a_known_name_count),
		cmocka_unit_test(damage_is_refused),
		cmocka_unit_test(no_damage_changes_the_total),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
