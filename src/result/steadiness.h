/* How steady the machine was during a run, by the getpid batches before those of all its rows. */
#pragma once

#include "result/result.h"

/* getpid is slow when it takes this many times its low time. */
#define UNSTEADY 1.1

struct steadiness {
	double ns; /* the median over all rounds of all rows; NAN if it was not timed */
	double low_ns, high_ns; /* the 10th and the 90th percentile */
	double slow_share;	/* of those rounds */
};

struct steadiness result_steadiness(const struct result *result);
/* Adds a notice if its high time is slow. */
void steadiness_check(struct notices *notices, const struct result *result);
