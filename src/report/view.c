#include "report/view.h"

#include <math.h>
#include <stdlib.h>

static struct rank best_rank(const struct comparison *comparison, size_t row)
{
	struct rank best = { STANDING_UNKNOWN, 0 };
	const struct change *cause;

	for (size_t side = 1; side < comparison->nr_sides; side++) {
		const struct rank rank =
			rank_of_change(comparison_at(comparison, row, side), &cause);

		best = rank_compare(rank, best) < 0 ? rank : best;
	}
	return best;
}

static void list_changes(struct changes *changes, const struct view *view)
{
	for (size_t i = 0; view->comparison && i < view->nr_rows; i++)
		for (size_t side = 1; side < view->sides->count; side++)
			*PUSH(changes->at, changes->count) = view_change(view, i, side);
}

static void list_shown(struct view *view)
{
	view->shown.count = view->others.count = 0;
	list_changes(&view->shown, view);
	for (size_t i = 0; i < view->shown.count; i++)
		for (size_t j = 0; j < view->shown.at[i]->nr_others; j++)
			*PUSH(view->others.at, view->others.count) = &view->shown.at[i]->others[j];
}

void view_init(struct view *view, const struct sides *sides, double threshold)
{
	const struct result *first = sides->at[0].result;
	struct comparison *comparison = NULL;

	if (sides->count > 1) {
		comparison = xcalloc(1, sizeof(*comparison));
		comparison_of(comparison, sides, threshold);
	}
	*view = (struct view){ .sides = sides,
			       .metric = result_metric(first),
			       .comparison = comparison };
	for (size_t i = 0; !comparison && i < first->nr_rows; i++)
		*PUSH(view->rows, view->nr_rows) =
			(struct view_row){ first->rows[i].name, first->rows[i].tasks, .index = i };
	for (size_t i = 0; comparison && i < comparison->nr_rows; i++) {
		const struct change *change = comparison_at(comparison, i, 1);

		*PUSH(view->rows, view->nr_rows) = (struct view_row){ change->name, change->tasks,
								      i, best_rank(comparison, i) };
	}
	if (!comparison)
		view_rank_by_cost(view);
	list_changes(&view->all, view);
	list_shown(view);
}

void view_free(struct view *view)
{
	if (view->comparison)
		comparison_free(view->comparison);
	free(view->comparison);
	free(view->rows);
	free(view->all.at);
	free(view->shown.at);
	free(view->others.at);
	pick_free(&view->pick);
}

const struct row *view_cell(const struct view *view, const struct view_row *row, size_t side)
{
	if (!view->comparison)
		return &view->sides->at[0].result->rows[row->index];
	return side ? comparison_at(view->comparison, row->index, side)->row
		    : comparison_at(view->comparison, row->index, 1)->baseline;
}

const struct change *view_change(const struct view *view, size_t nth, size_t side)
{
	return comparison_at(view->comparison, view->rows[nth].index, side);
}

void view_pick(struct view *view, const struct pick *pick)
{
	view->pick = *pick;
	json_incref(pick->only);
	json_incref(pick->ignored);
	view->nr_rows = pick_rows(&view->pick, view->rows, view->nr_rows);
	list_shown(view);
}

void view_rank_by_cost(struct view *view)
{
	for (size_t i = 0; i < view->nr_rows; i++) {
		struct rank *rank = &view->rows[i].rank;

		*rank = (struct rank){ STANDING_STEADY, -INFINITY };
		for (size_t side = 0; side < view->sides->count; side++) {
			const struct row *cell = view_cell(view, &view->rows[i], side);

			if (row_has_figure(cell))
				rank->size = fmax(rank->size, metric_of_row(view->metric, cell));
		}
	}
}

size_t view_nr_all(const struct view *view)
{
	return view->comparison ? view->comparison->nr_rows : view->sides->at[0].result->nr_rows;
}

struct listing whole_listing(const struct result *result)
{
	struct listing listing = { .result = result };

	for (size_t i = 0; i < result->nr_rows; i++)
		*PUSH(listing.rows, listing.count) = &result->rows[i];
	return listing;
}

static int by_address(const void *a, const void *b)
{
	const struct row *left = *(const struct row *const *)a,
			 *right = *(const struct row *const *)b;

	return (left > right) - (left < right);
}

struct listing view_listing(const struct view *view, size_t side, bool in_own_order)
{
	struct listing listing = { .result = view->sides->at[side].result };

	if (!pick_is_active(&view->pick))
		listing = whole_listing(listing.result);
	listing.full = view->pick.full;
	if (!pick_is_active(&view->pick))
		return listing;
	for (size_t i = 0; i < view->nr_rows; i++)
		if (view_cell(view, &view->rows[i], side))
			*PUSH(listing.rows, listing.count) = view_cell(view, &view->rows[i], side);
	if (in_own_order && listing.count)
		qsort(listing.rows, listing.count, sizeof(const struct row *), by_address);
	return listing;
}

void listing_free(struct listing *listing)
{
	free(listing->rows);
}
