/* `bisect`: the builder of `try`, with `ab` or `count` for each step. */
#pragma once

#include "cli/cli.h"
#include "tree/tree.h"

#define MOST_PAIRS 200

/* One comparison ends as --bisect does. */
enum outcome {
	OUTCOME_GOOD = EXIT_DONE,
	OUTCOME_BAD = EXIT_FAILED,
	OUTCOME_SKIP = BISECT_SKIP,
	OUTCOME_ABORT = BISECT_ABORT,
};

struct bisection {
	const struct options *own;
	struct options passed; /* those after the dashes */
	struct recipe recipe;
	struct revisions commits; /* all that have been looked at; GOOD and BAD come first */
	char *results;
	bool counts, rebuilds;
	struct words built; /* commits, in this run */
	size_t nr_steps;

	/* How a step is measured, and what makes it bad. */
	size_t pairs, most_pairs; /* 0 for ab's choice, and for never raising them */
	double threshold;	  /* in percent; NAN leaves it to the user's options */
	json_t *growth; /* of the rows that decide, between the ends; NULL until it is known */

	/* Of the last step */
	char *stem; /* of its files */
	struct document doc;
	int64_t took_ns;
	int build_failure;
};

/* Adds the .ko files of --modules, and the other files that a build has to leave. */
void bisection_list_products(struct bisection *bisection);
/*
 * Builds both commits, by their places in the list, and compares them with as many pairs as it
 * takes.
 */
enum outcome bisection_step(struct bisection *bisection, size_t baseline, size_t commit);

/*
 * From the last step, which was of the ends: sets the growth or the threshold. False if no row
 * decides.
 */
bool bisection_choose_rule(struct bisection *bisection);
/* Of the last step, by that growth. */
enum outcome bisection_judge_growth(const struct bisection *bisection);
/* The pairs that the last step had, and how many may settle it: 0 if more would not help. */
size_t bisection_forecast(const struct bisection *bisection, size_t *had);

/* Given that the second is bad against the first. Prints the commit, and gives the exit status. */
int bisection_search(struct bisection *bisection, size_t good, size_t bad);
