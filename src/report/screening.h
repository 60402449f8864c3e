/* What is said of rows that a budget only screened. The strings are new, or NULL if none was. */
#pragma once

#include "analysis/comparison.h"

char *screened_row_text(const struct change *change);
char *screened_rows_text(const struct comparison *comparison);
