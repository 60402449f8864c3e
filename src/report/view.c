#include "report/view.h"

#include <math.h>
#include <stdlib.h>

static struct rank best_rank(const struct comparison *comparison, size_t row)
{
	struct rank best = { STANDING_UNKNOWN, 0 };
	const struct change *cause;

	for (size_t side = 1; side < comparison->nr_sides; side++) {
		const struct rank rank =
			rank_of_change(comparison, comparison_at(comparison, row, side), &cause);

		best = rank_compare(rank, best) < 0 ? rank : best;
	}
	return best;
}

void view_init(struct view *view, const struct sides *sides, double threshold)
{
	const struct result *first = sides->at[0].result;
	struct comparison *comparison = NULL;

	if (sides->count > 1) {
		comparison = xcalloc(1, sizeof(*comparison));
		comparison_of(comparison, sides, threshold);
	}
	*view = (struct view){ .sides = sides, .comparison = comparison };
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
}

void view_free(struct view *view)
{
	if (view->comparison)
		comparison_free(view->comparison);
	free(view->comparison);
	free(view->rows);
}

const struct row *view_cell(const struct view *view, const struct view_row *row, size_t side)
{
	if (!view->comparison)
		return &view->sides->at[0].result->rows[row->index];
	return side ? comparison_at(view->comparison, row->index, side)->row
		    : comparison_at(view->comparison, row->index, 1)->baseline;
}

void view_pick(struct view *view, const struct pick *pick)
{
	view->pick = *pick;
	view->nr_rows = pick_rows(pick, view->rows, view->nr_rows);
}

void view_rank_by_cost(struct view *view)
{
	const struct metric *metric =
		view->sides->at[0].result->counted ? count_metric : time_metric;

	for (size_t i = 0; i < view->nr_rows; i++) {
		struct rank *rank = &view->rows[i].rank;

		*rank = (struct rank){ STANDING_STEADY, -INFINITY };
		for (size_t side = 0; side < view->sides->count; side++) {
			const struct row *cell = view_cell(view, &view->rows[i], side);

			if (row_has_figure(cell))
				rank->size = fmax(rank->size, metric_of_row(metric, cell));
		}
	}
}

size_t view_nr_all(const struct view *view)
{
	return view->comparison ? view->comparison->nr_rows : view->sides->at[0].result->nr_rows;
}
