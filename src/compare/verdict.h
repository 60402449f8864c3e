/* The steps of a comparison, in order. Only comparison.c calls them. */
#pragma once

#include "compare/comparison.h"

/* Gives an obstacle to the side's rows that did not do the same work in all its runs and the
 * baseline's. */
void find_other_work(struct comparison *comparison, size_t side);
/* Gives the times their verdicts, and adds the other metrics with theirs. */
void comparison_judge(struct comparison *comparison);
/* Adds notices about what else than the sides' difference could have moved the ratios. */
void comparison_check(struct comparison *comparison);
