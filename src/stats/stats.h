/* Estimates and distribution-free intervals. Only sort_values() changes its input. */
#pragma once

#include <stddef.h>

/* The chance that any interval of a table misses. */
#define ALPHA 0.05

/* The bounds are NAN where there are too few values, and the estimate too where there are none. */
struct estimate {
	double value;
	double low, high;
};

void sort_values(double *values, size_t count);
double median(const double *values, size_t count);
/* The median of independent values, with an interval that misses with a chance of at most alpha. */
struct estimate median_estimate(const double *values, size_t count, double alpha);
/* Likewise, but it holds at every count at once, so the count may be chosen by looking. */
struct estimate running_estimate(const double *values, size_t count, double alpha);
/* How many times likelier the values' signs are if their median is not 0 than if it is. */
double sign_evidence(const double *values, size_t count);
/* How much larger one independent sample's values are than another's, likewise. */
struct estimate shift_estimate(const double *before, size_t nr_before, const double *after,
			       size_t nr_after, double alpha);
/* The median, between the values of this rank from either end; rank 0 gives no bounds. */
struct estimate ranked_estimate(const double *values, size_t count, size_t rank);

/* The fewest pairs, or runs a side, that give a table of so many comparisons its intervals. */
size_t pairs_needed(size_t nr_comparisons);
size_t running_pairs_needed(size_t nr_comparisons);
