/* What one kernel function does in the rows of a count. */
#pragma once

#include "result/result.h"

/*
 * Of one row, or NULL if that does not run it. It may have been inlined, and then has no calls:
 *
 *	{"calls", "instructions", "inclusive", "exact", "callers": {"name": calls or null},
 *	 "lines": [{"file", "line", "instructions", "inclusive", "calls": ["name"]}]}
 *
 * "instructions" has what was inlined into it, and "inclusive" all that it calls too.
 */
json_t *function_in_row(const struct result *result, const struct row *row, const char *name);
/* Adds every name for which that could give something. */
void functions_of_result(struct words *names, const struct result *result);
