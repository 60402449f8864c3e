#include "report/excerpt.h"

#include <stdlib.h>

static void add_result(struct document *doc, const struct view *view, size_t side)
{
	const struct result *whole = view->sides->at[side].result;
	struct result *result = PUSH(doc->results, doc->nr_results);

	*result = *whole;
	if (!pick_is_active(&view->pick))
		return;
	result->whole = whole;
	result->rows = NULL;
	result->nr_rows = 0;
	for (size_t i = 0; i < view->nr_rows; i++)
		if (view_cell(view, &view->rows[i], side))
			*PUSH(result->rows, result->nr_rows) =
				*view_cell(view, &view->rows[i], side);
}

static void add_comparison(struct comparison *part, const struct view *view)
{
	*part = *view->comparison;
	if (!pick_is_active(&view->pick))
		return;
	part->whole = view->comparison;
	part->nr_rows = view->nr_rows;
	part->changes = part->others = NULL;
	part->nr_changes = part->nr_others = part->nr_geomeans = 0;
	for (size_t i = 0; i < view->nr_rows; i++) {
		for (size_t side = 1; side < part->nr_sides; side++) {
			const struct change *change =
				comparison_at(part->whole, view->rows[i].index, side);

			*PUSH(part->changes, part->nr_changes) = *change;
			for (size_t j = 0; j < change->nr_others; j++)
				*PUSH(part->others, part->nr_others) = change->others[j];
		}
	}
}

void excerpt_init(struct excerpt *excerpt, const struct view *view)
{
	*excerpt = (struct excerpt){ .doc.paired = view->comparison };
	for (size_t side = 0; side < view->sides->count; side++)
		add_result(&excerpt->doc, view, side);
	if (view->comparison)
		add_comparison(&excerpt->comparison, view);
}

void excerpt_free(struct excerpt *excerpt)
{
	for (size_t i = 0; i < excerpt->doc.nr_results; i++)
		if (excerpt->doc.results[i].whole)
			free(excerpt->doc.results[i].rows);
	free(excerpt->doc.results);
	if (!excerpt->comparison.whole)
		return;
	free(excerpt->comparison.changes);
	free(excerpt->comparison.others);
}
