/* UnixBench's reports as results. */
#pragma once

#include "import/unixbench/parse.h"
#include "result/result.h"

/* UnixBench's text reports as results. */

#define UB_MAX_BYTES ((size_t)16 << 20)

/*
 * Adds one result, whose rows say which run they belong to. Returns 0, UB_NO_REPORT, or -1 for a
 * report that is of no use; then it adds nothing.
 */
int ub_import(struct document *doc, const char *text, size_t length, struct error *err);

/* The host as far as these runs of result.imported agree on it. */
json_t *ub_host(const json_t *runs);

/* A text with several runs as several results. */

/*
 * Adds a result for each side of an imported report, or nothing if it has only one. A run joins the
 * first side that has none of its tests with its number of copies: the passes of one report stay
 * together, and a before and an after part. Rows are moved out of the result.
 */
void ub_split(struct document *into, struct result *result);

/* For such a side: "run 2 (With the patch)", "runs 1, 3". */
char *ub_side_name(const struct result *side);

/* Reports that do not say how many copies ran. */

/*
 * Rows that do not say how many copies ran can only be set against others by assuming the same.
 * Does so, with a warning, if the others have just one number.
 */
void ub_match_copies(struct document *docs, size_t count, struct notices *notices);
