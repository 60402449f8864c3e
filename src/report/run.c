#include "report/run.h"

#include "report/head.h"
#include "report/indexes.h"
#include "report/parts.h"
#include "report/section.h"
#include "result/fields.h"

static const struct section indexes_section = { .notes = indexes_notes, .whole = indexes_table };

/* NULL ends it. */
static const struct section *const *sections_of(const struct result *result)
{
	static const struct section *const timed[] = { &times_section,
						       &scaling_section,
						       &indexes_section,
						       &latency_section,
						       &counters_section,
						       &profile_section,
						       NULL };
	static const struct section *const counted[] = { &counts_section,
							 &counted_functions_section, NULL };

	return result->counted ? counted : timed;
}

/* People see a column of copies or runs only where it tells rows apart. */
static void add_key_columns(struct table *table, const struct result *result)
{
	bool copies = false, threads = false, runs = false;

	for (size_t i = 0; i < result->nr_rows; i++) {
		copies |= nr_copies(result->rows[i].tasks) > 1;
		threads |= result->rows[i].tasks.threaded;
		runs |= result->rows[i].run != result->rows[0].run;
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
	table_size(table, nr_threads(row->tasks));
	table_size(table, row->run);
}

static void run_table(struct table *table, const struct result *result,
		      const struct section *section)
{
	if (!section->columns) {
		section->whole(table, result);
		return;
	}
	*table = (struct table){ 0 };
	add_key_columns(table, result);
	section->columns(table);
	for (size_t i = 0; i < result->nr_rows; i++) {
		const struct row *row = &result->rows[i];

		if (section->applies && !section->applies(row))
			continue;
		add_keys(table, row);
		table->rows[table->nr_rows - 1].gap_before = i && row->run != row[-1].run;
		section->cells(table, result, row);
	}
}

static void print_csv(FILE *out, const struct result *result)
{
	const struct section *const *sections = sections_of(result);
	struct table table = { 0 };

	add_key_columns(&table, result);
	for (size_t i = 0; sections[i]; i++)
		if (sections[i]->columns)
			sections[i]->columns(&table);
	table_column(&table, NULL, "label", 0);
	table_column(&table, NULL, "notice", 0);
	table_column(&table, NULL, "run_with", 0);
	table_column(&table, NULL, "measured_by", 0);
	table_column(&table, NULL, "threads", 0);
	for (const struct field *field = row_fields; field->key; field++)
		if (field->use & USE_CSV_LATE)
			table_column(&table, NULL, field->key, 0);
	for (size_t row = 0; row < result->nr_rows; row++) {
		add_keys(&table, &result->rows[row]);
		for (size_t i = 0; sections[i]; i++)
			if (sections[i]->cells)
				sections[i]->cells(&table, result, &result->rows[row]);
		table_text(&table, result->label);
		table_text(&table, banner_tag(result->partial, result->emulated));
		table_caption(&table, result, CAPTION_SETTING);
		table_caption(&table, result, CAPTION_TOOL);
		table_size(&table, nr_threads(result->rows[row].tasks));
		for (const struct field *field = row_fields; field->key; field++)
			if (field->use & USE_CSV_LATE)
				table_value(&table, field_json(field, result, &result->rows[row]));
	}
	table_print(out, &table, FORMAT_CSV);
	table_free(&table);
}

void report_run(FILE *out, const struct result *result, enum format format)
{
	const struct section *const *sections = sections_of(result);
	struct words notes = { 0 };
	struct table table;

	if (format == FORMAT_CSV) {
		print_csv(out, result);
		return;
	}
	if (result->label && *result->label)
		note_print(out, format, "Label: %s", result->label);
	head_print(out, result, format);
	print_banners(out, result->partial, result->emulated, format);
	print_left_out(out, result->nr_rows, (result->whole ?: result)->nr_rows, format);
	for (const struct section *const *at = sections; *at; at++) {
		run_table(&table, result, *at);
		print_table_if_any(out, &table, at != sections, format);
		if ((*at)->notes)
			(*at)->notes(&notes, result);
		print_notes(out, &notes, format);
	}
}
