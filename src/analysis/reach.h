/* Whether anything ran a patch. */
#pragma once

#include "analysis/comparison.h"

enum reach {
	REACH_UNKNOWN, /* there is no patch, or there are no lines */
	REACH_RAN,
	REACH_NOTHING_RAN,
	REACH_NOTHING_TO_RUN, /* no line of it holds code, or could in another configuration */
};

/* Whether `try` has built them. */
bool sides_are_of_patches(const struct sides *sides);
/* The side's patch, or NULL unless it is set against the side that it applies to. */
const json_t *side_patch(const struct comparison *comparison, size_t side);
/* Whether the row runs, on either side, a function that the patch was compiled into. */
bool change_meets_patch(const struct change *change);
/*
 * The patch's changes, with "side", "rows", "unreached_lines" and "unreached_removed_lines". NULL
 * if that is not known.
 */
json_t *reach_of_side(const struct comparison *comparison, size_t side);
enum reach reach_outcome(const json_t *reach);
/* NULL for REACH_UNKNOWN. */
const char *reach_name(enum reach reach);
/* True, false or null. */
json_t *cause_is_edited(const json_t *cause, const json_t *patch);
