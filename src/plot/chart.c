#include "plot/chart.h"

#include "report/blocks/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PICTURE_WIDTH 124
#define MAX_FIELD_BYTES 100
/* What a line of text has left beside the legend's symbol and the margins. */
#define MAX_LEGEND_COLUMNS (TEXT_WIDTH - 4)

void chart_say(struct chart *chart, enum chart_role role, const char *format, ...)
{
	AUTO_FREE char *text = FORMAT_ARGUMENTS(format);

	words_add_once(&chart->texts[role], text);
}

size_t chart_series(struct chart *chart, const char *name)
{
	size_t i = 0;

	words_add_once(&chart->series, name);
	while (strcmp(chart->series.at[i], name))
		i++;
	return i + 1;
}

static struct chart_table *find_table(const struct chart *chart, const char *name)
{
	for (size_t i = 0; i < chart->nr_tables; i++)
		if (!strcmp(chart->tables[i].name, name))
			return &chart->tables[i];
	return NULL;
}

size_t chart_count(const struct chart *chart, const char *name)
{
	const struct chart_table *table = find_table(chart, name);

	return table ? table->nr_records : 0;
}

size_t chart_add(struct chart *chart, const char *name, const struct chart_field *fields,
		 size_t count)
{
	struct chart_table *table = find_table(chart, name);

	if (!table) {
		table = PUSH(chart->tables, chart->nr_tables);
		*table = (struct chart_table){ .name = name, .nr_columns = count };
	}
	for (size_t i = 0; i < count; i++) {
		struct chart_field *field = PUSH(table->fields, table->nr_fields);

		*field = fields[i];
		if (field->text) {
			words_add(&chart->strings, "%s", field->text);
			field->text = chart->strings.at[chart->strings.count - 1];
		}
	}
	return ++table->nr_records;
}

/* The text must be printable already. */
static void print_quoted(FILE *out, const char *text, bool for_terminal)
{
	/* gnuplot misreads "" at the start of a line, so an empty text is a NUL. */
	fputs(*text ? "\"" : "\"\\0000", out);
	for (const char *c = text; *c; c++) {
		/* A quote can only be given in octal, of which gnuplot reads four digits. */
		if (*c == '"' || *c == '\\')
			fprintf(out, "\\%04o", *c);
		else
			fputc(*c, out);
		/* Its SVG driver leaves these unescaped; a word joiner breaks them up unseen. */
		if (!for_terminal && (!strncmp(c, "&#x", 3) || !strncmp(c, "]]>", 3)))
			fputs("\u2060", out);
	}
	fputc('"', out);
}

static char *printable(const char *text, bool for_terminal)
{
	return for_terminal ? text_ascii(text) : text_unicode(text);
}

static void print_text(FILE *out, const char *text, bool for_terminal)
{
	AUTO_FREE char *shown = printable(text, for_terminal);

	if (strlen(shown) > MAX_FIELD_BYTES) {
		size_t length = MAX_FIELD_BYTES - strlen("...");

		while ((shown[length] & 0xc0) == 0x80)
			length--;
		memcpy(shown + length, "...", sizeof("..."));
	}
	print_quoted(out, shown, for_terminal);
}

/* Labels are often paths, which differ at their ends. */
static void print_series(FILE *out, const char *name, bool for_terminal)
{
	const size_t room = for_terminal ? MAX_LEGEND_COLUMNS : MAX_FIELD_BYTES;
	AUTO_FREE char *shown = printable(name, for_terminal);
	const size_t length = strlen(shown);
	const char *tail = length > room ? shown + length - (room - strlen("...")) : shown;

	while ((*tail & 0xc0) == 0x80)
		tail++;

	AUTO_FREE char *fitted = xasprintf("%s%s", length > room ? "..." : "", tail);

	print_quoted(out, fitted, for_terminal);
}

static void print_field(FILE *out, const struct chart_field *field, bool for_terminal)
{
	if (field->text)
		print_text(out, field->text, for_terminal);
	else if (isfinite(field->number))
		fprintf(out, "%.10g", field->number);
	else
		fputs("NaN", out);
}

/* Two empty lines end one of gnuplot's data sets, and the comment names the next. */
static void print_heading(FILE *out, const char *table)
{
	fprintf(out, "\n\n# table %s:\n", table);
}

static void print_table(FILE *out, const struct chart_table *table, bool for_terminal)
{
	print_heading(out, table->name);
	for (size_t i = 0; i < table->nr_columns; i++)
		fprintf(out, "%s%s", i ? "\t" : "# ", table->fields[i].name);
	for (size_t record = 0; record < table->nr_records; record++) {
		for (size_t i = 0; i < table->nr_columns; i++) {
			fputc(i ? '\t' : '\n', out);
			print_field(out, &table->fields[record * table->nr_columns + i],
				    for_terminal);
		}
	}
	fputc('\n', out);
}

/* Returns the number of lines. */
static size_t print_texts(FILE *out, const struct chart *chart, bool for_terminal)
{
	static const char *const roles[] = { "title", "subtitle", "warning", "caption" };
	size_t count = 0;

	print_heading(out, "texts");
	for (size_t role = 0; role < NR_CHART_ROLES; role++) {
		const size_t width = role == CHART_TITLE ? PICTURE_WIDTH * 3 / 4 : PICTURE_WIDTH;
		AUTO_WORDS lines = { 0 };

		for (size_t i = 0; i < chart->texts[role].count; i++) {
			AUTO_FREE char *shown = printable(chart->texts[role].at[i], for_terminal);

			text_wrap(&lines, shown, for_terminal ? TEXT_WIDTH - 1 : width);
		}
		for (size_t i = 0; i < lines.count; i++, count++) {
			fprintf(out, "%s\t", roles[role]);
			print_quoted(out, lines.at[i], for_terminal);
			fputc('\n', out);
		}
	}
	return count;
}

void chart_print_data(FILE *out, const struct chart *chart, bool for_terminal)
{
	fprintf(out, "# To draw this: gnuplot -c %s THIS_FILE OUT.svg\n", chart->script);

	const size_t nr_texts = print_texts(out, chart, for_terminal);

	if (chart->series.count)
		print_heading(out, "series");
	for (size_t i = 0; i < chart->series.count; i++) {
		print_series(out, chart->series.at[i], for_terminal);
		fputc('\n', out);
	}
	for (size_t i = 0; i < chart->nr_tables; i++)
		print_table(out, &chart->tables[i], for_terminal);

	print_heading(out, "contents");
	fprintf(out, "texts\t%zu\nseries\t%zu\n", nr_texts, chart->series.count);
	for (size_t i = 0; i < chart->nr_tables; i++)
		fprintf(out, "%s\t%zu\n", chart->tables[i].name, chart->tables[i].nr_records);
}

void chart_free(struct chart *chart)
{
	for (size_t role = 0; role < NR_CHART_ROLES; role++)
		words_free(&chart->texts[role]);
	for (size_t i = 0; i < chart->nr_tables; i++)
		free(chart->tables[i].fields);
	free(chart->tables);
	words_free(&chart->series);
	words_free(&chart->strings);
}
