/* UnixBench's tests and indexes. */
#pragma once

#include "result/result.h"

/* UnixBench's tests, and the two of ours that stand in for its compute tests. */

enum ub_kind {
	UB_SYSTEM,  /* one of the ten in the system index */
	UB_COMPUTE, /* Dhrystone and Whetstone, which only imported reports have */
	UB_STAND_IN,
	UB_EXTRA,
};

struct ub_test {
	const char *name;  /* of the row */
	const char *label; /* in a report */
	const char *unit;
	double work;	 /* ops_per_s times this is the figure in that unit */
	double baseline; /* 0 outside the indexes */
	enum ub_kind kind;
};

#define UB_NR_TESTS 15
#define UB_NR_SYSTEM 10
#define UB_NR_OVERALL 12

/* In the order of a report. */
extern const struct ub_test ub_tests[UB_NR_TESTS];

/* NULL for a row of another suite. */
const struct ub_test *ub_test_named(const char *name);
/* 10 is the speed of the baseline machine. */
double ub_test_index(const struct ub_test *test, double figure);

/* UnixBench's indexes, computed from the rows of a result. */

/* The suite's rows for one run and one number of copies: what UnixBench prints as one table. */
struct ub_pass {
	unsigned int run, copies;
	const struct row *rows[UB_NR_TESTS]; /* NULL where the result has none */
	double figures[UB_NR_TESTS];	     /* in each test's unit; NAN unless measured */
	double system;			     /* NAN unless all ten were measured */
	double score;			     /* over the tests with a baseline, or NAN */
	unsigned int nr_scored;
};

struct ub_pass ub_empty_pass(unsigned int run, unsigned int copies);
/* Computes the indexes from the figures. */
void ub_pass_score(struct ub_pass *pass);
json_t *ub_pass_json(const struct ub_pass *pass);

/* A new array, in the order of the rows. */
struct ub_pass *ub_passes(const struct result *result, size_t *count);

/* What an imported report said of a run: {"line", "caption", "printed_score", ...}, or NULL. */
const json_t *ub_run_notes(const struct result *result, unsigned int run);

/* The "indexes" of a result's JSON. */
json_t *ub_indexes_json(const struct result *result);
