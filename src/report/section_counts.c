/* The instruction counts of one result. */
#include "report/counts.h"
#include "report/parts.h"
#include "report/section.h"
#include "result/counts.h"
#include "result/notices.h"

#include <math.h>
#include <stdlib.h>

#define FUNCTIONS_OF_ONE_ROW 25
#define FUNCTIONS_OF_EACH_ROW 4

/* A count is of two operations or more, and need not be whole. */
static struct figure amount_text(double amount)
{
	const double size = rint(100 * fabs(amount)) / 100;
	struct figure figure = { 0 }, part;

	snprintf(part.text, sizeof(part.text), "%.2g", size - trunc(size));
	if (isfinite(amount))
		snprintf(figure.text, sizeof(figure.text), "%s%.80s%.3s", amount < 0 ? "-" : "",
			 whole_text(trunc(size)).text, part.text + 1);
	return figure;
}

struct figures count_figures_less(const json_t *count, double placement)
{
	const struct estimate total = count_total(count);
	struct figures figures = { .value = amount_text(total.value - placement) };

	if (total.low < total.high)
		snprintf(figures.interval.text, sizeof(figures.interval.text), "%.40s..%.40s",
			 amount_text(total.low - placement).text,
			 amount_text(total.high - placement).text);
	return figures;
}

struct figures count_figures(const json_t *count)
{
	return count_figures_less(count, 0);
}

struct figure signed_text(double amount)
{
	struct figure figure;

	snprintf(figure.text, sizeof(figure.text), "%s%.90s", amount > 0 ? "+" : "",
		 amount_text(amount).text);
	return figure;
}

char *events_text(const json_t *events, bool as_changes)
{
	struct words phrases = { 0 };

	for (const struct count_event_names *event = count_events;
	     event < count_events + NR_COSTLY_EVENTS; event++) {
		const double amount = totals_at(events, event->key);

		if (amount != 0)
			words_add(&phrases, "%s %s",
				  as_changes ? signed_text(amount).text : amount_text(amount).text,
				  fabs(amount) == 1 ? event->one : event->several);
	}
	return words_take(&phrases, ", ");
}

static void add_columns(struct table *table)
{
	table_column(table, NULL, "status", 0);
	table_column(table, "instructions", "instructions", COLUMN_RIGHT);
	table_column(table, "range", NULL, COLUMN_RIGHT);
	table_column(table, "of them deferred", "deferred", COLUMN_RIGHT | COLUMN_OPTIONAL);
	table_column(table, NULL, "low", 0);
	table_column(table, NULL, "high", 0);
	table_column(table, NULL, "exact", 0);
	table_column(table, NULL, "boots", 0);
	for (size_t i = 0; i < NR_EVENTS; i++)
		table_column(table, NULL, count_events[i].key, 0);
	table_column(table, NULL, "reason", 0);
}

static void add_details(struct table *table, const struct result *result, const struct row *row)
{
	json_t *functions = json_at(row->count, COUNT_FUNCTIONS);
	char *partners = row_partners(row);
	char *events = events_text(json_at(row->count, COUNT_EVENTS), false);
	struct words names = { 0 }, phrases = { 0 };

	if (partners || *events)
		table_detail(table, "%s%s%s", partners ?: "", partners && *events ? "; " : "",
			     events);
	if (result->nr_rows > 1 && result->nr_rows <= FEW_COUNTED_ROWS)
		totals_names(&names, functions);
	for (size_t i = 0; i < names.count && i < FUNCTIONS_OF_EACH_ROW; i++)
		words_add(&phrases, "%s %s", names.at[i],
			  amount_text(totals_at(functions, names.at[i])).text);

	char *most = words_take(&phrases, ", ");

	if (*most)
		table_detail(table, "most in %s", most);
	free(most);
	free(events);
	free(partners);
	words_free(&names);
}

static void add_cells(struct table *table, const struct result *result, const struct row *row)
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
		add_details(table, result, row);
	else if (row->reason)
		table_detail(table, "%s", row->reason);
}

static void add_notes(struct words *notes, const struct result *result)
{
	size_t counted = 0, exact = 0;
	double boots = INFINITY;

	for (size_t i = 0; i < result->nr_rows; i++) {
		const json_t *count = result->rows[i].count;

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
	if (result->nr_rows > 1)
		words_add(notes,
			  "For all functions, count one row alone, or use --format callgrind.");
}

const struct section counts_section = { NULL, add_columns, add_cells, add_notes, NULL };

static void functions_table(struct table *table, const struct result *result)
{
	const json_t *count = result->nr_rows == 1 ? result->rows[0].count : NULL;
	const double total = count_total(count).value;
	struct words names = { 0 };
	double rest = total;

	*table = (struct table){ 0 };
	table_column(table, "function", NULL, 0);
	table_column(table, "instructions", NULL, COLUMN_RIGHT);
	table_column(table, "share", NULL, COLUMN_RIGHT);
	totals_names(&names, json_at(count, COUNT_FUNCTIONS));
	for (size_t i = 0; i < names.count && i <= FUNCTIONS_OF_ONE_ROW; i++) {
		const bool alone = i < FUNCTIONS_OF_ONE_ROW || i + 1 == names.count;
		const double own =
			alone ? count_part(count, COUNT_FUNCTIONS, names.at[i]).value : rest;

		table_row(table);
		if (alone)
			table_text(table, names.at[i]);
		else
			table_cell(table, "%zu others", names.count - i);
		table_text(table, amount_text(own).text);
		table_text(table, percent_text(own / total).text);
		rest -= own;
	}
	words_free(&names);
}

const struct section counted_functions_section = { .whole = functions_table };
