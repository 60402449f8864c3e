#include "report/table.h"

#include "report/html.h"

#include <math.h>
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

bool table_shows(const struct table *table, size_t column)
{
	if (!table->columns[column].title)
		return false;
	for (size_t row = 0; row < table->nr_rows; row++)
		if (*table_text_at(table, row, column))
			return true;
	return !(table->columns[column].flags & COLUMN_OPTIONAL);
}

static void print_markdown_cell(FILE *out, const char *text)
{
	char *escaped = text_markdown(text);

	fprintf(out, "| %s ", escaped);
	free(escaped);
}

static void print_markdown(FILE *out, const struct table *table)
{
	size_t *shown = NULL, count = 0;
	bool details = false;

	for (size_t column = 0; column < table->nr_columns; column++)
		if (table_shows(table, column))
			*PUSH(shown, count) = column;
	for (size_t row = 0; row < table->nr_rows; row++)
		details |= table->rows[row].details.count > 0;

	for (size_t i = 0; i < count; i++)
		print_markdown_cell(out, table->columns[shown[i]].title);
	fputs(details ? "| notes |\n" : "|\n", out);
	for (size_t i = 0; i < count; i++)
		fputs(table->columns[shown[i]].flags & COLUMN_RIGHT ? "|---:" : "|---", out);
	fputs(details ? "|---|\n" : "|\n", out);

	for (size_t row = 0; row < table->nr_rows; row++) {
		char *notes = words_join(&table->rows[row].details, "; ");

		for (size_t i = 0; i < count; i++)
			print_markdown_cell(out, table_text_at(table, row, shown[i]));
		if (details)
			print_markdown_cell(out, notes);
		fputs("|\n", out);
		free(notes);
	}
	fputc('\n', out);
	free(shown);
}

static void print_csv_cell(FILE *out, struct table_cell cell)
{
	if (cell.is_number && isfinite(cell.number)) {
		fprintf(out, "%.12g", cell.number);
	} else if (!cell.is_number && cell.text) {
		char *field = text_csv(cell.text);

		fputs(field, out);
		free(field);
	}
}

/* Without a row, prints the keys. */
static void print_csv_line(FILE *out, const struct table *table, const struct table_row *row)
{
	const char *separator = "";

	for (size_t i = 0; i < table->nr_columns; i++) {
		if (!table->columns[i].key)
			continue;
		fputs(separator, out);
		separator = ",";
		if (!row)
			print_csv_cell(out, (struct table_cell){ .text = table->columns[i].key });
		else if (i < row->nr_cells)
			print_csv_cell(out, row->cells[i]);
	}
	fputc('\n', out);
}

void table_print(FILE *out, const struct table *table, enum format format)
{
	if (format == FORMAT_MARKDOWN) {
		print_markdown(out, table);
	} else if (format == FORMAT_HTML) {
		html_print_table(out, table);
	} else if (format == FORMAT_CSV) {
		print_csv_line(out, table, NULL);
		for (size_t row = 0; row < table->nr_rows; row++)
			print_csv_line(out, table, &table->rows[row]);
	} else {
		table_print_text(out, table);
	}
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
