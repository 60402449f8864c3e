#include "report/blocks/blocks.h"

static void print_cell(FILE *out, const char *text)
{
	AUTO_FREE char *escaped = text_markdown(text);

	fprintf(out, "| %s ", escaped);
}

static void print_table(FILE *out, const struct table *table)
{
	size_t *shown = NULL, count = 0;
	bool details = false;

	for (size_t column = 0; column < table->nr_columns; column++)
		if (table_shows(table, column, false))
			*PUSH(shown, count) = column;
	for (size_t row = 0; row < table->nr_rows; row++)
		details |= table->rows[row].details.count > 0;

	for (size_t i = 0; i < count; i++)
		print_cell(out, table->columns[shown[i]].title);
	fputs(details ? "| notes |\n" : "|\n", out);
	for (size_t i = 0; i < count; i++)
		fputs(table->columns[shown[i]].flags & COLUMN_RIGHT ? "|---:" : "|---", out);
	fputs(details ? "|---|\n" : "|\n", out);

	for (size_t row = 0; row < table->nr_rows; row++) {
		AUTO_FREE char *notes = words_join(&table->rows[row].details, "; ");

		for (size_t i = 0; i < count; i++)
			print_cell(out, table_text_at(table, row, shown[i]));
		if (details)
			print_cell(out, notes);
		fputs("|\n", out);
	}
	fputc('\n', out);
	free(shown);
}

static void print_paragraph(FILE *out, const char *text, const char *tail)
{
	AUTO_FREE char *whole = xasprintf(tail ? "%s %s" : "%s", text, tail);
	AUTO_FREE char *escaped = text_markdown(whole);

	fprintf(out, "%s\n\n", escaped);
}

static void print_list(FILE *out, const struct table *list)
{
	for (size_t i = 0; i < list->nr_rows; i++) {
		AUTO_FREE char *items = words_join(&list->rows[i].details, ", ");
		AUTO_FREE char *escaped = text_markdown(items);

		if (*items)
			fprintf(out, "- %s %s\n", table_text_at(list, i, 0), escaped);
	}
	fputc('\n', out);
}

static void print_item(FILE *out, const struct block *block)
{
	AUTO_FREE char *name = text_markdown(block->text), *tail = text_markdown(block->tail);

	fprintf(out, "- **%s** %s\n", name, tail);
	for (size_t i = 0; i < block->words.count; i++) {
		AUTO_FREE char *remark = text_markdown(block->words.at[i]);

		fprintf(out, "  - %s\n", remark);
	}
	fputc('\n', out);
}

void render_markdown(FILE *out, const struct blocks *blocks)
{
	for (const struct block *block = blocks->at; block < blocks->at + blocks->count; block++) {
		AUTO_FREE char *command = command_line(&block->words);

		if (block->kind == BLOCK_TABLE || block->kind == BLOCK_OUTLINE)
			print_table(out, &block->table);
		else if (block->kind == BLOCK_LIST)
			print_list(out, &block->table);
		else if (block->kind == BLOCK_ITEM)
			print_item(out, block);
		else if (block->kind != BLOCK_GAP)
			print_paragraph(out, block->text ?: command, block->tail);
	}
}
