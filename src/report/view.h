/* The part of some results that is shown. All tables, exports and pictures read one. */
#pragma once

#include "report/pick.h"

#define LEFT_OUT "Left out: %zu of %zu rows."

/* Some of a comparison's changes: row by row, and within a row side by side. */
struct changes {
	const struct change **at;
	size_t count;
};

struct view {
	const struct sides *sides;
	const struct metric *metric; /* the main one */
	/* Of all rows, so that picking some changes no verdict. NULL for one side. */
	struct comparison *comparison;
	struct view_row *rows;
	size_t nr_rows;
	struct changes all, shown, others; /* others are those of the rows that are shown */
	struct pick pick;
	/*
	 * If the results have just been measured, what they do not keep: the command with its
	 * relative paths, and for each side an object with its options as they were typed. Its
	 * "rows" are the words that add the user's own.
	 */
	const char *command;
	const json_t *typed;
};

/* Some rows of one result. */
struct listing {
	const struct result *result;
	const struct row **rows;
	size_t count;
	bool full;
};

#define AUTO_VIEW AUTO(view_free) struct view
#define AUTO_LISTING AUTO(listing_free) struct listing

/* Starts with every row of any side. The threshold is as for comparison_of(). */
void view_init(struct view *view, const struct sides *sides, double threshold);
void view_free(struct view *view);
/* A row ranks as on the side where it ranks highest. */
void view_pick(struct view *view, const struct pick *pick);
/* Makes the dearest row rank highest, as it does without a comparison. */
void view_rank_by_cost(struct view *view);
/* How many rows it started with. */
size_t view_nr_all(const struct view *view);

/* NULL where that side lacks the row. */
const struct row *view_cell(const struct view *view, const struct view_row *row, size_t side);
/* Of the nth row that is shown. side counts from 1. */
const struct change *view_change(const struct view *view, size_t nth, size_t side);

/* In the order of the view, or of the result if that is asked for or nothing was picked. */
struct listing view_listing(const struct view *view, size_t side, bool in_own_order);
struct listing whole_listing(const struct result *result);
void listing_free(struct listing *listing);
