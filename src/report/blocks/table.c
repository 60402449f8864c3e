#include "report/blocks/table.h"

#include <stdlib.h>

void table_column(struct table *table, const char *title, const char *key, unsigned int flags)
{
	*PUSH(table->columns, table->nr_columns) =
		(struct table_column){ xstrdup(title), xstrdup(key), flags };
}

struct table_row *table_row(struct table *table)
{
	return PUSH(table->rows, table->nr_rows);
}

static struct table_cell *add_cell(struct table *table)
{
	struct table_row *row = &table->rows[table->nr_rows - 1];

	return PUSH(row->cells, row->nr_cells);
}

void table_cell(struct table *table, const char *format, ...)
{
	add_cell(table)->text = FORMAT_ARGUMENTS(format);
}

void table_heading(struct table *table, const char *text)
{
	table_row(table)->gap_before = true;
	table_cell(table, "%s:", text);
}

void table_give(struct table *table, char *text)
{
	add_cell(table)->text = text;
}

void table_text(struct table *table, const char *text)
{
	add_cell(table)->text = xstrdup(text);
}

void table_number(struct table *table, double number, const char *text)
{
	*add_cell(table) = (struct table_cell){ xstrdup(text), true, number };
}

void table_value(struct table *table, json_t *value)
{
	if (json_is_number(value))
		table_number(table, json_number_value(value), NULL);
	else if (json_is_boolean(value))
		table_text(table, json_is_true(value) ? "true" : "false");
	else
		table_text(table, json_string_value(value));
	json_decref(value);
}

void table_size(struct table *table, size_t count)
{
	*add_cell(table) =
		count ? (struct table_cell){ xasprintf("%zu", count), true, (double)count }
		      : (struct table_cell){ 0 };
}

void table_detail(struct table *table, const char *format, ...)
{
	words_give(&table->rows[table->nr_rows - 1].details, FORMAT_ARGUMENTS(format));
}

const char *table_text_at(const struct table *table, size_t row, size_t column)
{
	const struct table_row *at = &table->rows[row];

	return column < at->nr_cells && at->cells[column].text ? at->cells[column].text : "";
}

bool table_shows(const struct table *table, size_t column, bool narrow)
{
	if (!table->columns[column].title ||
	    table->columns[column].flags & (narrow ? COLUMN_WIDE : COLUMN_NARROW))
		return false;
	for (size_t row = 0; row < table->nr_rows; row++)
		if (*table_text_at(table, row, column))
			return true;
	return !(table->columns[column].flags & COLUMN_OPTIONAL);
}

void table_free(struct table *table)
{
	for (size_t i = 0; i < table->nr_columns; i++) {
		free(table->columns[i].title);
		free(table->columns[i].key);
	}
	for (size_t i = 0; i < table->nr_rows; i++) {
		for (size_t j = 0; j < table->rows[i].nr_cells; j++)
			free(table->rows[i].cells[j].text);
		free(table->rows[i].cells);
		words_free(&table->rows[i].details);
	}
	free(table->columns);
	free(table->rows);
	*table = (struct table){ 0 };
}
