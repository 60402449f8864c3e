/* The time in each kernel function, for people. */
#pragma once

#include "analysis/comparison.h"
#include "report/table.h"

/* Of one side, from 1; no rows or notes without profiles. */
void profile_changes_table(struct table *table, const struct comparison *comparison, size_t side);
void profile_changes_notes(struct words *notes, const struct comparison *comparison);
