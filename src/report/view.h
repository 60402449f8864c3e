/* The part of some results that a table or a picture shows. */
#pragma once

#include "analysis/comparison.h"
#include "report/pick.h"

struct view {
	const struct sides *sides;
	/* Of all rows, so that picking some changes no verdict. NULL for one side. */
	struct comparison *comparison;
	struct view_row *rows;
	size_t nr_rows;
	struct pick pick; /* that was applied to them, and is only borrowed */
};

/* Starts with every row of any side. The threshold is as for comparison_of(). */
void view_init(struct view *view, const struct sides *sides, double threshold);
void view_free(struct view *view);
/* Of a new view. A row ranks as on the side where it ranks highest. */
void view_pick(struct view *view, const struct pick *pick);
/* Makes the dearest row rank highest, as it does without a comparison. */
void view_rank_by_cost(struct view *view);
/* How many rows it started with. */
size_t view_nr_all(const struct view *view);

/* NULL where that side lacks the row. */
const struct row *view_cell(const struct view *view, const struct view_row *row, size_t side);
