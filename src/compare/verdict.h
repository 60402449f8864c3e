/* The steps of a comparison. Only comparison.c calls them. */
#pragma once

#include "compare/comparison.h"

/* Both sides have a time. repeated says that both rows' rounds are independent runs or boots. */
void change_judge(struct change *change, const struct comparison *comparison, bool repeated);

/* Adds warnings about what else than the sides' difference could have moved the ratios. */
void comparison_check(struct comparison *comparison);
void comparison_check_runs(struct comparison *comparison, const struct sides *sides);
