#include "report/blocks/blocks.h"

#include <ctype.h>
#include <string.h>

static const char head[] =
	"<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	"<meta http-equiv=\"Content-Security-Policy\" "
	"content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
	"<style>\n"
	"body { font: 15px/1.45 system-ui, sans-serif; color: #222; background: #fff;\n"
	"  max-width: 64em; margin: 0 auto; padding: 1em 1.5em 3em; overflow-wrap: anywhere }\n"
	"h1 { font-size: 1.6em; margin-bottom: .3em }\n"
	"h2 { font-size: 1.3em; margin-top: 1.8em; border-bottom: 1px solid #ccc }\n"
	"nav a { margin-right: 1.2em; color: #0072b2 }\n"
	"summary { font-weight: 600; cursor: pointer; margin: .7em 0 }\n"
	"img { max-width: 100%; border: 1px solid #e3e3e3 }\n"
	".notice { color: #c22a00; font-weight: 600 }\n"
	".table { overflow-x: auto; margin: 1em 0 }\n"
	"table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }\n"
	"th, td { padding: .2em .7em; text-align: left; vertical-align: top; white-space: nowrap "
	"}\n"
	"th { border-bottom: 1px solid #888 }\n"
	"tbody tr:nth-child(odd) { background: #f4f5f7 }\n"
	".gap td { border-top: 1px solid #ccc }\n"
	".number { text-align: right }\n"
	".prose { white-space: normal; min-width: 10em }\n"
	"</style>\n";

/* before and after are markup; the text is escaped. */
static void html_print(FILE *out, const char *before, const char *text, const char *after)
{
	AUTO_FREE char *escaped = text_html(text);

	fprintf(out, "%s%s%s", before, escaped, after);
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

static void print_table(FILE *out, const struct table *table)
{
	AUTO_FREE bool *shown = xcalloc(table->nr_columns, sizeof(*shown));
	bool details = false;

	for (size_t row = 0; row < table->nr_rows; row++)
		details |= table->rows[row].details.count > 0;
	fputs("<div class=\"table\"><table>\n<thead><tr>", out);
	for (size_t i = 0; i < table->nr_columns; i++) {
		shown[i] = table_shows(table, i, false);
		if (shown[i])
			print_cell(out, "th", table->columns[i].flags, table->columns[i].title);
	}
	fputs(details ? "<th>notes</th></tr></thead>\n" : "</tr></thead>\n", out);

	for (size_t row = 0; row < table->nr_rows; row++) {
		AUTO_FREE char *notes = words_join(&table->rows[row].details, "; ");

		fputs(table->rows[row].gap_before ? "<tr class=\"gap\">" : "<tr>", out);
		for (size_t i = 0; i < table->nr_columns; i++)
			if (shown[i])
				print_cell(out, "td", table->columns[i].flags,
					   table_text_at(table, row, i));
		if (details)
			print_cell(out, "td", COLUMN_PROSE, notes);
		fputs("</tr>\n", out);
	}
	fputs("</table></div>\n", out);
}

/* As an image, a picture can neither run a script nor clash with the ids of another. */
static void print_image(FILE *out, const char *svg, const char *title)
{
	html_print(out, "<img alt=\"", title, "\" src=\"data:image/svg+xml,");
	for (const unsigned char *c = (const unsigned char *)svg; *c; c++)
		if (*c < ' ' || *c > '~' || strchr("\"#%&<>", *c))
			fprintf(out, "%%%02X", *c);
		else
			fputc(*c, out);
	fputs("\">\n", out);
}

static void print_list(FILE *out, const struct table *list)
{
	fputs("<ul>\n", out);
	for (size_t i = 0; i < list->nr_rows; i++) {
		AUTO_FREE char *items = words_join(&list->rows[i].details, ", ");

		if (*items) {
			html_print(out, "<li>", table_text_at(list, i, 0), " ");
			html_print(out, "", items, "\n");
		}
	}
	fputs("</ul>\n", out);
}

/* Headings are single words of ours. */
static void print_heading(FILE *out, const char *before, const char *text, const char *after)
{
	fprintf(out, "%s%c%s\">%s%s", before, tolower((unsigned char)*text), text + 1, text, after);
}

static void print_title(FILE *out, const char *title, const struct blocks *blocks)
{
	const char *before = "<nav><a href=\"#";

	html_print(out, "<title>", title, "</title>\n");
	html_print(out, "<h1>", title, "</h1>\n");
	for (size_t i = 0; i < blocks->count; i++) {
		if (blocks->at[i].kind == BLOCK_HEADING) {
			print_heading(out, before, blocks->at[i].text, "</a>");
			before = " <a href=\"#";
		}
	}
	fputs("</nav>\n", out);
}

static void print_paragraph(FILE *out, const struct block *block)
{
	AUTO_FREE char *command = command_line(&block->words);

	html_print(out, block->kind == BLOCK_ALERT ? "<p class=\"notice\">" : "<p>",
		   block->text ?: command, block->tail ? " " : "");
	html_print(out, "", block->tail ?: "", "</p>\n");
}

static void print_block(FILE *out, const struct block *block, const struct blocks *all)
{
	switch (block->kind) {
	case BLOCK_GAP:
		break;
	case BLOCK_TABLE:
	case BLOCK_OUTLINE:
		print_table(out, &block->table);
		break;
	case BLOCK_LIST:
		print_list(out, &block->table);
		break;
	case BLOCK_ITEM:
		html_print(out, "<dl><dt><b>", block->text, "</b> ");
		html_print(out, "", block->tail, "\n");
		for (size_t i = 0; i < block->words.count; i++)
			html_print(out, "<dd>", block->words.at[i], "\n");
		fputs("</dl>\n", out);
		break;
	case BLOCK_TITLE:
		print_title(out, block->text, all);
		break;
	case BLOCK_HEADING:
		print_heading(out, "<h2 id=\"", block->text, "</h2>\n");
		break;
	case BLOCK_FOLD:
	case BLOCK_OPEN_FOLD:
		html_print(out,
			   block->kind == BLOCK_FOLD ? "<details><summary>"
						     : "<details open><summary>",
			   block->text, "</summary>\n");
		break;
	case BLOCK_FOLD_END:
		fputs("</details>\n", out);
		break;
	case BLOCK_PICTURE:
		print_image(out, block->tail, block->text);
		break;
	default:
		print_paragraph(out, block);
	}
}

void render_html(FILE *out, const struct blocks *blocks)
{
	fputs(head, out);
	for (size_t i = 0; i < blocks->count; i++)
		print_block(out, &blocks->at[i], blocks);
	fputs("</html>\n", out);
}
