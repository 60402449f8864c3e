/* UnixBench's tests, and the two of ours that stand in for its compute tests. */
#pragma once

#include "result/result.h"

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
