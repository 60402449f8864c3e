/*
 * A cause is a function that is called as often as before and does other work. Whatever it now
 * calls more or less often belongs to it. In a row it is:
 *
 *	{"function", "change", "events": {"locked": 1}, "callees": [{"name", "change",
 *	 "baseline_calls", "calls"}], "moved", "resized", "parting", "inlined_in", "file", "line"}
 *
 * "moved" says that it is none after all, since code was only inlined or the reverse. "resized"
 *says that the function's code has another length, so that it has surely been compiled differently.
 * Between two builds, "parting" says how early in the operation it first calls something else.
 */
#pragma once

#include "analysis/comparison.h"
#include "result/code.h"
#include "result/tree.h"

/* All thunks are this one cause where a mitigation has put them in or taken them out. */
#define ALL_THUNKS "[thunks]"

/* Of a change whose instructions and functions have been judged. A new array, the largest first. */
json_t *causes_of_change(const struct change *change);

/* The new trees that those are found in: without thunks, and without the placement of code. */
void trees_of_change(const struct change *change, struct node **before, struct node **after);

/*
 * Those of all rows of a side, as docs/result.schema.json has them: the largest first, each
 * followed by those that follow from it. With moved, it gives those that are none.
 */
json_t *causes_of_side(const struct change *const *changes, size_t count, size_t side, bool moved);
/* Their sums: [{"side", "directory", "causes", "percent"}], the largest first. */
json_t *causes_by_directory(const json_t *causes, const struct comparison *comparison, size_t side);

/* "vfs_write" or "vfs_write (fs/read_write.c:670)", as a new string. */
char *cause_title(const json_t *cause);
/* Sorts an array of objects by the size of a number in them, and then by a text. */
void sort_by_size(json_t *list, const char *number, const char *text);

/* The steps of causes_of_change(). */

/*
 * Gives the causes by name. With only_exact, any that varies between boots is left out. row_events
 * are those that have changed in the row as a whole.
 */
json_t *trees_match(struct node *const roots[2], bool only_exact, const json_t *row_events);
/* Gives the cause its file and line, and the name of an inlined function if it lies in one. */
void cause_locate(json_t *cause, const struct spots spots[2], bool alone);
