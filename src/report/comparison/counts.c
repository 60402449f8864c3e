/* The rows whose counts changed with their functions, and then the functions with their rows. */
#include "analysis/metrics/instructions.h"
#include "report/blame.h"
#include "report/comparison/comparison.h"
#include "report/result/sections.h"
#include "util/json.h"

#include <math.h>

#define MOST_FUNCTIONS 40
#define ROWS_OF_A_FUNCTION 12

static bool is_news(const struct change *change)
{
	return count_has_moved(change) || change->samples_to_settle ||
	       row_has_figure(change->baseline) != row_has_figure(change->row) ||
	       (change->row && change->row->status == ROW_FAILED);
}

static bool lists_every_row(const struct view *view)
{
	return view->pick.full || view->nr_rows <= FEW_ROWS || view->nr_rows < view_nr_all(view);
}

static bool add_rows(struct blocks *blocks, const struct view *view, size_t side, bool after_gap)
{
	const unsigned int below = COLUMN_RIGHT | COLUMN_BELOW | COLUMN_OPTIONAL;
	struct change_table table = { 0 };

	change_column(&table, "benchmark", 0, cell_title);
	baseline_column(&table, view->comparison, side);
	change_column(&table, "range", below, cell_baseline_range);
	value_column(&table, view->comparison, side, 0);
	change_column(&table, "range", below, cell_side_range);
	change_column(&table, "change", COLUMN_RIGHT, cell_change);
	change_column(&table, "verdict", 0, cell_verdict);
	for (size_t i = 0; i < view->nr_rows; i++)
		if (lists_every_row(view) || is_news(view_change(view, i, side)))
			change_row(&table, view_change(view, i, side), true);
	return add_table_if_any(blocks, change_table_finish(&table), after_gap);
}

static struct figure changes_in_rows(const json_t *entry)
{
	double low = INFINITY, high = -INFINITY;
	struct figure figure;
	const char *name;
	json_t *value;

	json_object_foreach(json_at(entry, "rows"), name, value) {
		low = fmin(low, json_number_value(value));
		high = fmax(high, json_number_value(value));
	}
	snprintf(figure.text, sizeof(figure.text), low < high ? "%.40s..%.40s" : "%.40s",
		 signed_text(low).text, signed_text(high).text);
	return figure;
}

static struct figure number_of_rows(const json_t *entry)
{
	struct figure figure;

	snprintf(figure.text, sizeof(figure.text), "%zu", json_object_size(json_at(entry, "rows")));
	return figure;
}

static bool add_functions(struct blocks *blocks, const struct view *view, size_t side,
			  bool after_gap)
{
	static const struct blame_column columns[] = {
		{ "change", COLUMN_RIGHT, changes_in_rows },
		{ "rows", COLUMN_RIGHT, number_of_rows },
		{ 0 },
	};
	AUTO_JSON *functions = counts_by_function(view->shown.at, view->shown.count, side);
	const size_t most = view->pick.full ? SIZE_MAX : MOST_FUNCTIONS;
	struct table table = { 0 };

	blame_columns(&table, columns);
	blame_rows(&table, columns, NULL, functions, most);
	for (size_t i = 0; i < table.nr_rows; i++) {
		struct words names = { 0 };

		totals_names(&names, json_at(json_array_get(functions, i), "rows"));
		words_give(&table.rows[i].details, words_take_some(&names, ROWS_OF_A_FUNCTION));
	}
	if (json_array_size(functions) > most) {
		table_row(&table);
		table_cell(&table, "%zu more with --full",
			   json_array_size(functions) - MOST_FUNCTIONS);
	}
	return add_table_if_any(blocks, &table, after_gap);
}

static void note_unlisted(struct words *notes, const struct view *view, size_t side)
{
	AUTO_JSON *index = json_object();
	size_t unlisted = 0;

	for (size_t row = 0; row < view->nr_rows; row++) {
		const struct change *change = view_change(view, row, side);

		unlisted += !is_news(change);
		if (change->verdict == VERDICT_INCONCLUSIVE)
			index_add(index, "open", change->title);
		if (change->placement != 0 && change->verdict == VERDICT_SAME && !is_news(change))
			index_add(index, "placed", change->title);
	}

	AUTO_FREE char *open = index_list(json_object_get(index, "open"));
	AUTO_FREE char *placed = index_list(json_object_get(index, "placed"));

	if (unlisted)
		words_add(notes, "Not listed for %s: %zu row%s not known to have changed.",
			  view->comparison->labels.at[side], unlisted,
			  unlisted == 1 ? " that is" : "s that are");
	if (*open)
		words_add(notes, "Inconclusive: %s.", open);
	if (*placed)
		words_add(notes,
			  "Only the placement of code (return thunks, padding) differs in %s.",
			  placed);
}

void add_count_changes(struct blocks *blocks, const struct view *view)
{
	struct words notes = { 0 };
	bool any = false, open = false;

	for (size_t side = 1; side < view->sides->count; side++) {
		any |= add_rows(blocks, view, side, any);
		add_others(blocks, view, side);
		any |= add_functions(blocks, view, side, any);
		if (!lists_every_row(view))
			note_unlisted(&notes, view, side);
	}
	for (size_t i = 0; i < view->shown.count; i++)
		open |= view->shown.at[i]->verdict == VERDICT_INCONCLUSIVE;
	if (open)
		words_add(&notes,
			  "A count that varies between boots has a range. It is inconclusive "
			  "unless the gap between the ranges is wider than either.");
	add_notes(blocks, &notes);
}
