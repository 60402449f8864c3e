/*
 * The rows of a view in the shape that tables and exports read. An excerpt borrows its figures
 * and verdicts from the whole, so picking cannot change them.
 */
#pragma once

#include "report/view.h"

struct excerpt {
	struct document doc;	      /* a result for each side */
	struct comparison comparison; /* if the view has one */
};

/* Unless the view was picked from, it stands for the whole, and none of its parts has ->whole. */
void excerpt_init(struct excerpt *excerpt, const struct view *view);
void excerpt_free(struct excerpt *excerpt);
