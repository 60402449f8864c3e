/* Text and tables as HTML. */
#include "report/html.h"

#include <stdlib.h>

void html_print(FILE *out, const char *before, const char *text, const char *after)
{
	char *escaped = text_html(text);

	fprintf(out, "%s%s%s", before, escaped, after);
	free(escaped);
}

static void print_cell(FILE *out, const char *tag, unsigned int flags, const char *text)
{
	fprintf(out, "<%s%s>", tag,
		flags & COLUMN_RIGHT   ? " class=\"number\""
		: flags & COLUMN_PROSE ? " class=\"prose\""
				       : "");
	html_print(out, "", text, "");
	fprintf(out, "</%s>", tag);
}

void html_print_table(FILE *out, const struct table *table)
{
	bool *shown = xcalloc(table->nr_columns, sizeof(*shown));
	bool details = false;

	for (size_t row = 0; row < table->nr_rows; row++)
		details |= table->rows[row].details.count > 0;
	fputs("<div class=\"table\"><table>\n<thead><tr>", out);
	for (size_t i = 0; i < table->nr_columns; i++) {
		shown[i] = table_shows(table, i);
		if (shown[i])
			print_cell(out, "th", table->columns[i].flags, table->columns[i].title);
	}
	fputs(details ? "<th>notes</th></tr></thead>\n" : "</tr></thead>\n", out);

	for (size_t row = 0; row < table->nr_rows; row++) {
		char *notes = words_join(&table->rows[row].details, "; ");

		fputs(table->rows[row].gap_before ? "<tr class=\"gap\">" : "<tr>", out);
		for (size_t i = 0; i < table->nr_columns; i++)
			if (shown[i])
				print_cell(out, "td", table->columns[i].flags,
					   table_text_at(table, row, i));
		if (details)
			print_cell(out, "td", COLUMN_PROSE, notes);
		fputs("</tr>\n", out);
		free(notes);
	}
	fputs("</table></div>\n", out);
	free(shown);
}
