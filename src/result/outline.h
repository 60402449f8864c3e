/*
 * Reads a result's JSON a round at a time. Rounds are most of a file, and as a tree they take
 * fourteen times the room of their text.
 */
#pragma once

#include "util/json.h"

struct outline {
	const char *text; /* with a NUL after it */
	size_t length;
	bool broken; /* a piece is not JSON: only parsing the whole can say where */
};

/* The tree, or NULL. In each row, the rounds after the first give way to their place in the text.
 */
json_t *outline_load(struct outline *outline);
/* The round at that place, which then moves on. NULL after the last, and if it is broken. */
json_t *outline_next_round(struct outline *outline, size_t *place);
