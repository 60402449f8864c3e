/* The rows whose counts changed with their functions, and then the functions with their rows. */
#include "report/comparison.h"
#include "report/counts.h"
#include "report/head.h"
#include "report/parts.h"
#include "result/counts.h"
#include "result/notices.h"

#include <math.h>
#include <stdlib.h>

#define FUNCTIONS_OF_A_ROW 8
#define MOST_FUNCTIONS 40
#define ROWS_OF_A_FUNCTION 12
#define PERHAPS "may be chance: "

static char *moves_text(const json_t *entry)
{
	struct words names = { 0 }, others = { 0 };

	totals_names(&names, json_at(entry, "moved"));
	for (size_t i = 0; i < names.count; i++)
		if (!text_is(json_text_at(entry, "name"), names.at[i]))
			words_add(&others, "%s", names.at[i]);
	words_free(&names);
	return words_take(&others, ", ");
}

char *functions_text(const json_t *changes, size_t most)
{
	const size_t count = json_array_size(changes), shown = count > most + 1 ? most : count;
	struct words phrases = { 0 };

	for (size_t i = 0; i < shown; i++) {
		const json_t *entry = json_array_get(changes, i);
		char *moves = moves_text(entry);

		words_add(&phrases, *moves ? "%s %s (code moved between it and %s)" : "%s %s",
			  json_text_at(entry, "name"),
			  signed_text(json_number_at(entry, "change")).text, moves);
		free(moves);
	}
	if (shown < count)
		words_add(&phrases, "and %zu more", count - shown);
	return words_take(&phrases, ", ");
}

char *count_change_text(const struct change *change)
{
	struct words phrases = { 0 };
	char *events = events_text(change->events, true);

	if (count_total_is_settled(change) && change->difference.value != 0)
		words_add(&phrases, "%s instruction%s", signed_text(change->difference.value).text,
			  fabs(change->difference.value) == 1 ? "" : "s");
	if (*events)
		words_add(&phrases, "%s", events);
	free(events);
	return words_take(&phrases, ", ");
}

void leading_functions(struct words *phrases, const struct change *change, size_t most)
{
	const json_t *functions = count_total_is_settled(change) ? change->functions : NULL;

	for (size_t i = 0; most && i < json_array_size(functions); i++) {
		const json_t *entry = json_array_get(functions, i);
		const double amount = json_number_at(entry, "change");

		if (amount == 0 || amount * change->difference.value < 0)
			continue;
		words_add(phrases, "%s %s", json_text_at(entry, "name"), signed_text(amount).text);
		most--;
	}
}

static void add_details(struct table *table, const struct change *change, const char *title)
{
	char *functions = functions_text(change->functions, FUNCTIONS_OF_A_ROW);
	char *events = events_text(change->events, true);
	const bool by_events = change->verdict != change->of_instructions;

	if (change->obstacle || change->samples_to_settle)
		table_detail(table, "%s", change->reason);
	if (by_events)
		table_detail(table, "%s: %s", change->reason, events);
	if (*functions)
		table_detail(table, count_total_is_settled(change) ? "%s" : PERHAPS "%s",
			     functions);
	if (*events && !by_events)
		table_detail(table, change_is_settled(change) ? "%s" : PERHAPS "%s", events);
	if (count_total_is_settled(change) && change->placement != 0)
		table_detail(table, "%s is %s with %s from the placement of code", title,
			     count_figures(change->row->count).value.text,
			     signed_text(change->placement).text);
	free(events);
	free(functions);
}

/* The side is shown without the placement of code, so that the columns subtract. */
static void add_row(struct table *table, const struct change *change, const char *title)
{
	const struct row *const rows[] = { change->baseline, change->row };
	const bool settled = count_total_is_settled(change);

	table_row(table);
	table_text(table, change->name);
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		const json_t *count = rows[i] ? rows[i]->count : NULL;
		const struct figures figures =
			count_figures_less(count, i && settled ? change->placement : 0);

		table_text(table, count ? figures.value.text : row_absence(rows[i]));
		table_text(table, figures.interval.text);
	}
	table_text(table, settled ? signed_text(change->difference.value).text : NULL);
	table_text(table, verdict_name(change->verdict));
	add_details(table, change, title);
}

static bool is_news(const struct change *change)
{
	return count_has_moved(change) || change->samples_to_settle ||
	       row_has_figure(change->baseline) != row_has_figure(change->row) ||
	       (change->row && change->row->status == ROW_FAILED);
}

static bool lists_every_row(const struct comparison *comparison)
{
	return comparison->nr_rows <= FEW_COUNTED_ROWS ||
	       (comparison->whole && comparison->nr_rows < comparison->whole->nr_rows);
}

static void rows_table(struct table *table, const struct comparison *comparison, size_t side)
{
	const unsigned int below = COLUMN_RIGHT | COLUMN_BELOW | COLUMN_OPTIONAL;
	char *title = side_title(comparison, side);

	table_column(table, "benchmark", NULL, 0);
	table_side_column(table, comparison, 0, 0);
	table_column(table, "range", NULL, below);
	table_side_column(table, comparison, side, 0);
	table_column(table, "range", NULL, below);
	table_column(table, "change", NULL, COLUMN_RIGHT);
	table_column(table, "verdict", NULL, 0);
	for (size_t row = 0; row < comparison->nr_rows; row++)
		if (lists_every_row(comparison) || is_news(comparison_at(comparison, row, side)))
			add_row(table, comparison_at(comparison, row, side), title);
	free(title);
}

static void add_function(struct table *table, const json_t *entry)
{
	json_t *rows = json_at(entry, "rows");
	const size_t count = json_object_size(rows);
	const size_t shown = count > ROWS_OF_A_FUNCTION + 1 ? ROWS_OF_A_FUNCTION : count;
	struct words names = { 0 }, phrases = { 0 };
	double low = INFINITY, high = -INFINITY;

	totals_names(&names, rows);
	for (size_t i = 0; i < count; i++) {
		low = fmin(low, totals_at(rows, names.at[i]));
		high = fmax(high, totals_at(rows, names.at[i]));
		if (i < shown)
			words_add(&phrases, "%s", names.at[i]);
	}
	if (shown < count)
		words_add(&phrases, "and %zu more", count - shown);

	char *list = words_take(&phrases, ", ");

	table_row(table);
	table_text(table, json_text_at(entry, "name"));
	table_cell(table, low < high ? "%s..%s" : "%s", signed_text(low).text,
		   signed_text(high).text);
	table_size(table, count);
	table_detail(table, "%s", list);
	free(list);
	words_free(&names);
}

static void functions_table(struct table *table, const struct comparison *comparison, size_t side)
{
	json_t *functions = counts_by_function(comparison, side);
	const size_t count = json_array_size(functions);

	table_column(table, "function", NULL, 0);
	table_column(table, "change", NULL, COLUMN_RIGHT);
	table_column(table, "rows", NULL, COLUMN_RIGHT);
	for (size_t i = 0; i < count && i < MOST_FUNCTIONS; i++)
		add_function(table, json_array_get(functions, i));
	if (count > MOST_FUNCTIONS) {
		table_row(table);
		table_cell(table, "%zu more in --format json", count - MOST_FUNCTIONS);
	}
	json_decref(functions);
}

static void note_unlisted(struct words *notes, const struct comparison *comparison, size_t side)
{
	json_t *index = json_object();
	size_t unlisted = 0;

	for (size_t row = 0; row < comparison->nr_rows; row++) {
		const struct change *change = comparison_at(comparison, row, side);

		unlisted += !is_news(change);
		if (change->verdict == VERDICT_INCONCLUSIVE)
			index_add(index, "open", change->name);
		if (change->placement != 0 && change->verdict == VERDICT_SAME && !is_news(change))
			index_add(index, "placed", change->name);
	}

	char *open = index_list(json_object_get(index, "open"));
	char *placed = index_list(json_object_get(index, "placed"));

	if (unlisted)
		words_add(notes, "Not listed for %s: %zu row%s not known to have changed.",
			  comparison->labels.at[side], unlisted,
			  unlisted == 1 ? " that is" : "s that are");
	if (*open)
		words_add(notes, "Inconclusive: %s.", open);
	if (*placed)
		words_add(notes,
			  "Only the placement of code (return thunks, padding) differs in %s.",
			  placed);
	free(placed);
	free(open);
	json_decref(index);
}

void counts_print_changes(FILE *out, const struct comparison *comparison, enum format format)
{
	struct table table = { 0 };
	struct words notes = { 0 };
	bool printed = false;

	for (size_t side = 1; side < comparison->nr_sides; side++) {
		rows_table(&table, comparison, side);
		printed = print_table_if_any(out, &table, printed, format);
		functions_table(&table, comparison, side);
		printed = print_table_if_any(out, &table, printed, format);
		if (!lists_every_row(comparison))
			note_unlisted(&notes, comparison, side);
	}
	words_add(&notes, "Kernel instructions of one operation, without timer interrupts.");
	if (comparison_nr_with(comparison, VERDICT_INCONCLUSIVE))
		words_add(&notes,
			  "A count that varies between boots has a range. It is inconclusive "
			  "unless the gap between the ranges is wider than either.");
	words_add(&notes, COUNTS_ARE_NOT_TIME);
	print_notes(out, &notes, format);
	counts_print_timing(out, comparison, format);
}

void counts_csv_table(struct table *table, const struct comparison *comparison)
{
	static const char *const keys[] = { "name",	  "side",      "baseline", "value",
					    "difference", "placement", "verdict",  "reason" };
	json_t *root = json_object(), *change;
	size_t index;

	*table = (struct table){ 0 };
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		table_column(table, NULL, keys[i], 0);
	for (size_t i = 0; i < NR_EVENTS; i++)
		table_column(table, NULL, count_events[i].key, 0);
	table_column(table, NULL, "functions", 0);
	table_column(table, NULL, "notice", 0);
	table_column(table, NULL, "baseline_run_with", 0);
	table_column(table, NULL, "run_with", 0);
	table_column(table, NULL, "instructions_verdict", 0);
	comparison_add_json(comparison, root);
	json_array_foreach(json_at(root, "comparisons"), index, change) {
		char *functions = functions_text(json_at(change, "functions"), SIZE_MAX - 1);

		table_row(table);
		for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
			table_value(table, json_incref(json_at(change, keys[i])));
		for (size_t i = 0; i < NR_EVENTS; i++)
			table_value(table, json_incref(json_at(json_at(change, "events"),
							       count_events[i].key)));
		table_text(table, functions);
		table_text(table, banner_tag(comparison->partial, false));
		table_caption(table, comparison->results[0], CAPTION_SETTING);
		table_caption(table, comparison->results[comparison->changes[index].side],
			      CAPTION_SETTING);
		table_text(table, json_text_at(change, "instructions_verdict"));
		free(functions);
	}
	json_decref(root);
}
