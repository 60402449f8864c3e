/* The instruction counts of one result. */
#include "result/counts.h"
#include "analysis/metrics/instructions.h"
#include "report/blame.h"
#include "report/result/sections.h"
#include "result/derived.h"

#include <math.h>
#include <stdlib.h>

#define FUNCTIONS_OF_ONE_ROW 25
#define FUNCTIONS_OF_EACH_ROW 4

static void add_columns(struct table *table)
{
	table_column(table, NULL, "status", 0);
	table_column(table, "instructions", "instructions", COLUMN_RIGHT);
	table_column(table, "range", NULL, COLUMN_RIGHT);
	table_column(table, "of them deferred", "deferred", COLUMN_RIGHT | COLUMN_OPTIONAL);
	table_column(table, "shared lines", NULL, COLUMN_RIGHT | COLUMN_OPTIONAL);
	table_column(table, NULL, "low", 0);
	table_column(table, NULL, "high", 0);
	table_column(table, NULL, "exact", 0);
	table_column(table, NULL, "boots", 0);
	for (size_t i = 0; i < NR_EVENTS; i++)
		table_column(table, NULL, count_events[i].key, 0);
	table_column(table, NULL, "reason", 0);
}

static void add_details(struct table *table, const struct listing *listing, const struct row *row)
{
	json_t *functions = json_at(row->count, COUNT_FUNCTIONS);
	AUTO_FREE char *partners = row_partners(row);
	AUTO_FREE char *events = events_text(json_at(row->count, COUNT_EVENTS), false);
	AUTO_WORDS names = { 0 }, phrases = { 0 };

	if (partners || *events)
		table_detail(table, "%s%s%s", partners ?: "", partners && *events ? "; " : "",
			     events);
	if (listing->count > 1 && listing->count <= FEW_ROWS)
		totals_names(&names, functions);
	for (size_t i = 0; i < names.count && i < FUNCTIONS_OF_EACH_ROW; i++)
		words_add(&phrases, "%s %s", names.at[i],
			  amount_text(totals_at(functions, names.at[i])).text);

	AUTO_FREE char *most = words_take(&phrases, ", ");

	if (*most)
		table_detail(table, "most in %s", most);
}

static void add_cells(struct table *table, const struct listing *listing, const struct row *row)
{
	const struct estimate total = count_total(row->count);
	const struct figures figures = count_figures(row->count);
	const double deferred = json_number_at(row->count, "deferred");
	const bool exact = row->count && count_is_exact(row->count);

	table_text(table, row_status_name(row->status));
	table_number(table, total.value, row->count ? figures.value.text : row_absence(row));
	table_text(table, exact			   ? "exact"
			  : *figures.interval.text ? figures.interval.text
			  : row->count		   ? "one boot"
						   : NULL);
	table_number(table, deferred, deferred > 0 ? amount_text(deferred).text : "");
	table_text(table, amount_text(metric_of_row(&metrics[AT_SHARED_LINES], row)).text);
	table_number(table, total.low, "");
	table_number(table, total.high, "");
	table_text(table, !row->count ? NULL : exact ? "true" : "false");
	table_number(table, json_number_at(row->count, "boots"), "");
	for (size_t i = 0; i < NR_EVENTS; i++)
		table_number(table,
			     json_number_at(json_at(row->count, COUNT_EVENTS), count_events[i].key),
			     "");
	table_text(table, row->reason);
	if (row->count)
		add_details(table, listing, row);
	else if (row->reason)
		table_detail(table, "%s", row->reason);
}

static void write_notes(struct words *notes, const struct listing *listing)
{
	size_t counted = 0, exact = 0;
	double boots = INFINITY;

	for (size_t i = 0; i < listing->count; i++) {
		const json_t *count = listing->rows[i]->count;

		counted += count != NULL;
		exact += count && count_is_exact(count);
		boots = count ? fmin(boots, count_boots(count)) : boots;
	}
	if (!counted)
		return;
	words_add(notes,
		  "Kernel instructions of one operation, without timer interrupts. A row is exact "
		  "if it was the same in every boot (%.0f or more): %zu of %zu.",
		  boots, exact, counted);
	words_add(notes, COUNTS_ARE_NOT_TIME);
	if (listing->count > 1)
		words_add(notes, "For a row's functions, use --only ROW; for a function's rows, "
				 "--function NAME.");
}

const struct section counts_section = { NULL, add_columns, add_cells, write_notes, NULL };

static struct figure own_instructions(const json_t *entry)
{
	return amount_text(json_number_at(entry, "instructions"));
}

static void functions_table(struct table *table, const struct listing *listing)
{
	static const struct blame_column columns[] = {
		{ "instructions", COLUMN_RIGHT, own_instructions },
		{ "share", COLUMN_RIGHT, blame_share },
		{ 0 },
	};
	const json_t *count = listing->count == 1 ? listing->rows[0]->count : NULL;
	const double total = count_total(count).value;
	AUTO_JSON *entries = json_array();
	AUTO_WORDS names = { 0 };
	const size_t most = listing->full ? SIZE_MAX - 1 : FUNCTIONS_OF_ONE_ROW;
	double rest = total;

	totals_names(&names, json_at(count, COUNT_FUNCTIONS));
	for (size_t i = 0; i < names.count && i <= most; i++) {
		const bool alone = i < most || i + 1 == names.count;
		const double own =
			alone ? count_part(count, COUNT_FUNCTIONS, names.at[i]).value : rest;
		json_t *name = alone ? json_text(names.at[i])
				     : json_sprintf("%zu others", names.count - i);

		json_array_append_new(entries, json_pack("{so so so}", "name", name, "instructions",
							 json_number(own), "share",
							 json_number(own / total)));
		rest -= own;
	}
	blame_columns(table, columns);
	blame_rows(table, columns, NULL, entries, SIZE_MAX);
}

const struct section counted_functions_section = { .table = functions_table };
