/* UnixBench's indexes under a table. Where the suite was not run, there are no rows or notes. */
#pragma once

#include "analysis/comparison.h"
#include "report/table.h"

void indexes_table(struct table *table, const struct result *result);
void indexes_notes(struct words *notes, const struct result *result);

void indexes_comparison_table(struct table *table, const struct comparison *comparison);
void indexes_comparison_notes(struct words *notes, const struct comparison *comparison);
