/* The steps of a comparison, in order. Only this folder calls them. */
#pragma once

#include "analysis/comparison.h"

/* Gives an obstacle to rows whose work is not the same in all runs of the side and the baseline. */
void find_other_work(struct comparison *comparison, size_t side);
/* Gives the times their verdicts, and adds the other metrics with theirs. */
void comparison_judge(struct comparison *comparison);
/* One metric's part of that, as one of so many intervals. */
void change_judge(struct change *change, const struct comparison *comparison, size_t nr_intervals);
/* Of a change from none, which a ratio has at 1 and a difference at 0. */
enum verdict verdict_of(const struct metric *metric, struct estimate value, double none,
			double threshold);
/* A contrast for rows_contrast(), and the way back from an estimate of it. */
double log_ratio(double base_ns, double other_ns);
struct estimate as_ratio(struct estimate shift);
/* Gives the changes of rows that have profiles their functions. */
void comparison_add_functions(struct comparison *comparison);
/* Adds notices about what else than the sides' difference could have moved the ratios. */
void comparison_check(struct comparison *comparison);
