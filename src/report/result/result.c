#include "report/head.h"
#include "report/layout.h"
#include "result/fields.h"

/* People see a column of copies or runs only where it tells rows apart. */
static void add_key_columns(struct table *table, const struct listing *listing)
{
	bool copies = false, threads = false, runs = false;

	for (size_t i = 0; i < listing->count; i++) {
		copies |= nr_copies(listing->rows[i]->tasks) > 1;
		threads |= listing->rows[i]->tasks.threaded;
		runs |= listing->rows[i]->run != listing->rows[0]->run;
	}
	table_column(table, "benchmark", "name", 0);
	table_column(table, copies ? "copies" : NULL, "copies", COLUMN_RIGHT | COLUMN_KEY);
	table_column(table, threads ? "threads" : NULL, NULL, COLUMN_RIGHT | COLUMN_KEY);
	table_column(table, runs ? "run" : NULL, "run", COLUMN_RIGHT | COLUMN_KEY);
}

static void add_keys(struct table *table, const struct row *row)
{
	table_row(table);
	table_text(table, row->name);
	table_size(table, nr_copies(row->tasks));
	table_size(table, row->tasks.threaded ? row->tasks.count : 0);
	table_size(table, row->run);
}

static void fill(struct table *table, const struct listing *listing, const struct section *section)
{
	add_key_columns(table, listing);
	section->columns(table);
	for (size_t i = 0; i < listing->count; i++) {
		const struct row *row = listing->rows[i];

		if (section->applies && !section->applies(row))
			continue;
		add_keys(table, row);
		table->rows[table->nr_rows - 1].gap_before =
			i && row->run != listing->rows[i - 1]->run;
		section->cells(table, listing, row);
	}
}

void result_records(struct table *table, const struct listing *listing)
{
	const struct result *result = listing->result;
	const struct section *const *sections = layout_of(result_metric(result))->sections;

	add_key_columns(table, listing);
	for (size_t i = 0; sections[i]; i++)
		if (sections[i]->columns)
			sections[i]->columns(table);
	table_column(table, NULL, "label", 0);
	table_column(table, NULL, "notice", 0);
	table_column(table, NULL, "run_with", 0);
	table_column(table, NULL, "measured_by", 0);
	table_column(table, NULL, "threads", 0);
	for (const struct field *field = row_fields; field->key; field++)
		if (field->use & USE_CSV_LATE)
			table_column(table, NULL, field->key, 0);
	table_column(table, NULL, "threaded", 0);
	if (result->counted)
		table_column(table, NULL, metrics[AT_SHARED_LINES].name, 0);
	for (size_t nth = 0; nth < listing->count; nth++) {
		const struct row *row = listing->rows[nth];

		add_keys(table, row);
		for (size_t i = 0; sections[i]; i++)
			if (sections[i]->cells)
				sections[i]->cells(table, listing, row);
		table_text(table, result->label);
		table_text(table, banner_tag(result->partial, result->emulated));
		table_give(table, head_caption(result, CAPTION_SETTING));
		table_give(table, head_caption(result, CAPTION_TOOL));
		table_size(table, nr_threads(row->tasks));
		for (const struct field *field = row_fields; field->key; field++)
			if (field->use & USE_CSV_LATE)
				table_value(table, field_json(field, result, row));
		table_value(table, json_boolean(row->tasks.threaded));
		if (result->counted)
			table_value(table,
				    json_number(metric_of_row(&metrics[AT_SHARED_LINES], row)));
	}
}

void result_blocks(struct blocks *blocks, const struct listing *listing)
{
	const struct result *result = listing->result;
	const struct section *const *sections = layout_of(result_metric(result))->sections;

	if (result->label && *result->label)
		add_note(blocks, "Label: %s", result->label);
	add_head(blocks, listing);
	add_banners(blocks, result->partial, result->emulated);
	add_left_out(blocks, listing->count, result->nr_rows);
	for (const struct section *const *at = sections; *at; at++) {
		struct table table = { 0 };
		struct words notes = { 0 };

		if ((*at)->table)
			(*at)->table(&table, listing);
		else
			fill(&table, listing, *at);
		add_table_if_any(blocks, &table, at != sections);
		if ((*at)->notes)
			(*at)->notes(&notes, listing);
		add_notes(blocks, &notes);
	}
}
