#include "report/profiles.h"

#include "report/comparison.h"
#include "report/section.h"
#include "report/units.h"
#include "result/profiles.h"

#include <math.h>
#include <stdlib.h>

#define FEW_ROWS 24

static size_t most_functions(size_t nr_rows)
{
	return nr_rows == 1 ? 15 : nr_rows <= FEW_ROWS ? 8 : 3;
}

static void add_heading(struct table *table, const char *row)
{
	table_row(table)->gap_before = true;
	table_cell(table, "%s:", row);
}

static void shares_table(struct table *table, const struct result *result)
{
	*table = (struct table){ 0 };
	table_column(table, "function", NULL, 0);
	table_column(table, "share", NULL, COLUMN_RIGHT);
	table_column(table, "time/op", NULL, COLUMN_RIGHT);
	for (const struct row *row = result->rows; row < result->rows + result->nr_rows; row++) {
		json_t *summary = profile_summary(result, row), *entry;
		size_t index;

		json_array_foreach(json_at(summary, "functions"), index, entry) {
			if (!index)
				add_heading(table, row->name);
			if (index == most_functions(result->nr_rows))
				break;
			table_row(table);
			table_text(table, json_text_at(entry, "name"));
			table_text(table, percent_text(json_number_at(entry, "share")).text);
			table_text(table, time_brief_text(json_number_at(entry, "ns")).text);
		}
		json_decref(summary);
	}
}

static void method_notes(struct words *notes, const struct result *result)
{
	const char *event = NULL;
	bool spread = false;

	for (const struct row *row = result->rows; row < result->rows + result->nr_rows; row++) {
		for (size_t i = 0; i < row->nr_rounds; i++) {
			event = event ?: json_text_at(row->rounds[i].profile, "event");
			spread |= json_number_at(row->rounds[i].profile, "cpus") > 1;
		}
	}
	if (event)
		words_add(
			notes,
			"A function's time is its share of the %s samples, without what it calls. "
			"--format json has the smaller ones.",
			event);
	if (text_is(event, "cpu-clock"))
		words_add(notes, "A clock cannot sample while interrupts are off, so that time is "
				 "named after where they come on again.");
	if (spread)
		words_add(notes, "Where a row uses several CPUs, the time of all is added up.");
}

const struct section profile_section = { .notes = method_notes, .whole = shares_table };

static bool is_resolved(const json_t *entry)
{
	return json_number_at(entry, "low") > 0 || json_number_at(entry, "high") < 0;
}

static void add_change(struct table *table, const json_t *entry)
{
	const struct figures figures = time_change_figures(
		(struct estimate){ json_number_at(entry, "change"), json_number_at(entry, "low"),
				   json_number_at(entry, "high") });

	table_row(table);
	table_text(table, json_text_at(entry, "name"));
	table_text(table, figures.value.text);
	table_text(table, figures.interval.text);
	table_text(table, is_resolved(entry) ? NULL : "?");
}

void profile_changes_table(struct table *table, const struct comparison *comparison, size_t side)
{
	char *title = side_title(comparison, side);
	char *heading = xasprintf("change in %s", title);

	*table = (struct table){ 0 };
	table_column(table, "function", NULL, 0);
	table_column(table, comparison->nr_sides > 2 ? heading : "change", NULL, COLUMN_RIGHT);
	table_column(table, "95% interval", NULL, COLUMN_RIGHT | COLUMN_OPTIONAL);
	table_column(table, "", NULL, COLUMN_OPTIONAL);
	for (size_t row = 0; row < comparison->nr_rows; row++) {
		const struct change *change = comparison_at(comparison, row, side);
		const size_t count = json_array_size(change->functions);

		if (!count || (comparison->nr_rows > FEW_ROWS && change->verdict == VERDICT_SAME))
			continue;
		add_heading(table, change->name);
		for (size_t i = 0; i < count && i < most_functions(comparison->nr_rows); i++)
			add_change(table, json_array_get(change->functions, i));
	}
	free(heading);
	free(title);
}

void profile_changes_notes(struct words *notes, const struct comparison *comparison)
{
	const struct comparison *whole = comparison->whole ?: comparison;
	size_t count = 0;
	bool bounded = false;

	for (size_t i = 0; i < whole->nr_changes; i++) {
		const json_t *functions = whole->changes[i].functions;

		count += json_array_size(functions);
		bounded |= !isnan(json_number_at(json_array_get(functions, 0), "low"));
	}
	if (!count)
		return;
	method_notes(notes, comparison->results[0]);
	if (bounded)
		words_add(notes, "The functions' intervals hold together at 95%%, apart from the "
				 "times'. ? marks those that include zero.");
	else
		words_add(notes,
			  "? marks what may be chance: intervals for these %zu functions take "
			  "at least %zu %ss.",
			  count, pairs_needed(count), sampling_name(comparison->sampling));
}
