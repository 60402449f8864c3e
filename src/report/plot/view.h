/* The part of some results that a table or a picture shows. */
#pragma once

#include "compare/comparison.h"
#include "report/parts.h"
#include "report/pick.h"
#include "report/plot/caption.h"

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
/* NAN where there is none. */
struct estimate view_time_ns(const struct row *cell);
/* New strings: "syscall/open x4 (with close)", and "skipped: why" for a cell with no time. */
char *view_row_name(const struct view *view, const struct view_row *row);
char *view_absence(const struct row *cell);
/* Adds the cell to an index for caption_rows(). If why is NULL, the cell has no time. */
void view_omit(json_t *omitted, const struct view *view, const struct view_row *row, size_t side,
	       const char *why);

/* Makes side i series i + 1 of the legend, if there are several. */
void view_add_legend(const struct view *view, struct chart *chart);
void view_add_caption(const struct view *view, struct chart *chart);
/* What the whiskers mean, if there are any: those of times, and those of changes. */
void view_say_intervals(const struct view *view, struct chart *chart);
void view_say_tallies(const struct view *view, struct chart *chart);
void view_say_verdicts(const struct view *view, struct chart *chart);
