#include "unit.h"

#include "predict/profile.h"
#include "util/rng.h"

#include <stdlib.h>

#define TITLES "% time     seconds  usecs/call     calls    errors syscall\n"
#define RULE "------ ----------- ----------- --------- --------- ----------------\n"
#define READS " 60.00    0.000600           2       300           read\n"
#define OPENS " 40.00    0.000400          10        40        13 openat\n"
#define TOTAL "100.00    0.001000           2       340        13 total\n"
#define TABLE TITLES RULE READS OPENS RULE TOTAL

static void expect_counts(const char *text, double reads, double opens, size_t nr_warnings)
{
	struct profile profile = EMPTY_PROFILE;
	struct error err;

	if (profile_read_summary(&profile, text, strlen(text), &err))
		fail_msg("%s in\n%s", err.text, text);
	assert_int_equal(profile.nr_calls, 2);
	assert_close(profile_find(&profile, "read")->count, reads, 0);
	assert_close(profile_find(&profile, "openat")->count, opens, 0);
	assert_int_equal(profile.warnings.count, nr_warnings);
	profile_free(&profile);
}

static void expect_error(const char *text, const char *message)
{
	struct profile profile = EMPTY_PROFILE;
	struct error err;

	assert_int_equal(profile_read_summary(&profile, text, strlen(text), &err), -1);
	assert_contains(err.text, message);
	profile_free(&profile);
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

static void damage_is_refused(void **state)
{
	(void)state;
	expect_error("", "no summary table");
	expect_error("read(3, \"\", 1) = 0\n", "no summary table");
	expect_error("\n" TITLES RULE READS, "the table at line 2 ends before its total");
	expect_error(TITLES RULE READS RULE TOTAL, "line 5: the rows add up to 300 calls");
	expect_error(TITLES RULE " 60.00 0.1 2 3.5 read\n", "line 3: '3.5' is not a number");
	expect_error(TITLES RULE " 60.00 0.1 2 99999999999999999999 read\n", "not a number");
	expect_error("% time seconds usecs/call calls errors syscall more\n" RULE READS RULE
		     "100.00 0.000000 0 300 total",
		     "no row that fits");
	expect_error("seconds syscall\n------- -------\n0.1 read\n", "no column 'calls'");
}

/* Whatever one byte is turned into, the table is refused or its total is still right. */
static void no_damage_changes_the_total(void **state)
{
	struct rng rng = { 7 };

	(void)state;
	for (int i = 0; i < 20000; i++) {
		struct profile profile = EMPTY_PROFILE;
		char text[] = TABLE;
		struct error err;

		text[rng_below(&rng, sizeof(text) - 1)] = (char)rng_below(&rng, 256);
		if (!profile_read_summary(&profile, text, sizeof(text) - 1, &err) &&
		    profile_total_calls(&profile) != 340)
			fail_msg("misread:\n%s", text);
		profile_free(&profile);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_layout_gives_the_same_counts),
		cmocka_unit_test(tables_add_up_with_a_warning),
		cmocka_unit_test(damage_is_refused),
		cmocka_unit_test(no_damage_changes_the_total),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
