/*
 * A result's "patch": what its kernel's source has that the side before it lacks. It is kept as its
 * JSON, with an entry for each function, and for the rest of each file:
 *
 *	{"changes": [{"function", "file", "kind", "lines": [2095], "removed_lines": [], "needs",
 *		      "symbols": ["the functions that it is compiled into"]}],
 *	 "structures": ["struct file"]}
 *
 * Removed lines are numbered as in the side before. "needs" is what would have it built.
 */
#pragma once

#include "result/code.h"

#define REACH_CODE "code"
#define REACH_NO_CODE "no-code"
#define REACH_NOT_BUILT "not-built"

void patch_check(struct reader *reader, const json_t *patch);
