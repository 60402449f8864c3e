/* UnixBench's indexes, computed from the rows of a result. */
#pragma once

#include "result/unixbench_tests.h"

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
