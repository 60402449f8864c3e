/* The steps of a comparison, in order. Only this folder calls them. */
#pragma once

#include "analysis/metrics/rules.h"

/* Gives an obstacle to rows whose work is not the same in all runs of the side and the baseline. */
void find_other_work(struct comparison *comparison, size_t side);
/* For struct rules. */
void times_judge(struct comparison *comparison);
void judge_beside_time(struct change *change, size_t nr_changes);
/* Their core: from a metric's rounds to a verdict, as one of so many intervals. */
void judge_samples(struct change *change, size_t nr_intervals);
/* A contrast for rows_contrast(), and the way back from an estimate of it. */
double log_ratio(double base_ns, double other_ns);
struct estimate as_ratio(struct estimate shift);
/* Gives the changes of rows that have profiles their functions. */
void profiles_blame(struct comparison *comparison);
void comparison_find_reach(struct comparison *comparison);
void comparison_add_geomeans(struct comparison *comparison);
/* Adds notices about what else than the sides' difference could have moved the ratios. */
void comparison_check(struct comparison *comparison);
