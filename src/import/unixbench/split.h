/* A text with several runs as several results. */
#pragma once

#include "result/result.h"

/*
 * Adds a result for each side of an imported report, or nothing if it has only one. A run joins the
 * first side that has none of its tests with its number of copies: the passes of one report stay
 * together, and a before and an after part. Rows are moved out of the result.
 */
void ub_split(struct document *into, struct result *result);

/* For such a side: "run 2 (With the patch)", "runs 1, 3". */
char *ub_side_name(const struct result *side);
