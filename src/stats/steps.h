/* Where series of noisy values move from one level to another. steps.c has the method. */
#pragma once

#include "stats/stats.h"

#include <stdbool.h>

/* With fewer values, nothing is looked for. */
#define STEPS_LEAST_VALUES 5
/* A level is taken from at most so many values beside the step. */
#define STEPS_REACH 30

struct shift {
	size_t at;		 /* the first value after it */
	size_t earliest, latest; /* other places that fit nearly as well */
	size_t first, last;	 /* of the values that the two levels are taken from */
	double before, after;	 /* the levels */
	struct estimate size;
};

struct series {
	const double *values;
	/*
	 * Or NULL. A value is marked if there was a cause for a step before it. That decides
	 * between places that fit about equally, and where outliers are unknown, lets the last
	 * value alone be a step.
	 */
	const bool *marks;
	size_t count;

	/* What is found. The caller frees the two arrays. */
	struct shift *steps;
	size_t nr_steps;
	struct estimate *drifts; /* each within the stretch between two steps */
	size_t nr_drifts;
	/* How far the last value lies from its level, if that is too far but not a step. */
	double last_stray;
};

/*
 * The series are judged together: each learns from the others how common outliers are, and the
 * chance of any false step, or of any interval that misses, is ALPHA for all. Shifts smaller than
 * least_size are passed over.
 */
void steps_find(struct series *all, size_t count, double least_size);
