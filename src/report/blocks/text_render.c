#include "report/blocks/blocks.h"

#include <string.h>

#define LABEL_WIDTH 13
#define MOST_ITEMS 32
#define NAME_WIDTH 27

static void print_note(FILE *out, const struct block *note)
{
	AUTO_FREE char *whole = xasprintf(note->tail ? "%s %s" : "%s", note->text, note->tail);

	if (!note->tail || strlen(whole) <= TEXT_WIDTH) {
		text_print_hanging(out, "", whole);
	} else {
		text_print_hanging(out, "", note->text);
		text_print_hanging(out, "", note->tail);
	}
}

/* Breaks between items where it can, so that "KPTI" is never parted from "off". */
static void pack_items(struct words *lines, const struct words *items, size_t width)
{
	for (size_t i = 0; i < items->count && i <= MOST_ITEMS; i++) {
		AUTO_FREE char *plain = text_ascii(i < MOST_ITEMS ? items->at[i] : "...");
		AUTO_FREE char *item =
			xasprintf("%s%s", plain, i + 1 < items->count && i < MOST_ITEMS ? "," : "");
		char **last = lines->count ? &lines->at[lines->count - 1] : NULL;

		if (last && strlen(*last) + 1 + strlen(item) <= width) {
			char *longer = xasprintf("%s %s", *last, item);

			free(*last);
			*last = longer;
		} else {
			text_wrap(lines, item, width);
		}
	}
}

static void print_list(FILE *out, const struct table *list)
{
	for (size_t row = 0; row < list->nr_rows; row++) {
		AUTO_WORDS lines = { 0 };

		pack_items(&lines, &list->rows[row].details, TEXT_WIDTH - LABEL_WIDTH);
		for (size_t i = 0; i < lines.count; i++)
			fprintf(out, "%-*s%s\n", LABEL_WIDTH, i ? "" : table_text_at(list, row, 0),
				lines.at[i]);
	}
	fputc('\n', out);
}

/* A name that is too long for its column gets a line of its own. */
static void print_pair(FILE *out, const char *name, const char *value)
{
	AUTO_FREE char *plain = text_ascii(name);
	const bool fits = strlen(plain) < NAME_WIDTH;
	AUTO_FREE char *prefix = xasprintf("  %-*s", NAME_WIDTH, fits ? plain : "");

	if (!fits)
		text_print_hanging(out, "  ", name);
	text_print_hanging(out, prefix, *value ? value : "unknown");
}

static void print_outline(FILE *out, const struct table *table)
{
	for (size_t row = 0; row < table->nr_rows; row++) {
		const char *group = table_text_at(table, row, 0);

		if (!row || strcmp(group, table_text_at(table, row - 1, 0)))
			fprintf(out, "%s%s\n", row ? "\n" : "", group);
		print_pair(out, table_text_at(table, row, 1),
			   table_text_at(table, row, table->nr_columns - 1));
	}
}

static void print_item(FILE *out, const struct block *block)
{
	AUTO_FREE char *line = xasprintf("%s %s", block->text, block->tail);
	const bool fits = strlen(line) <= TEXT_WIDTH;

	text_print_hanging(out, "", fits ? line : block->text);
	if (!fits)
		text_print_hanging(out, "    ", block->tail);
	for (size_t i = 0; i < block->words.count; i++)
		text_print_hanging(out, "    ", block->words.at[i]);
}

static void print_block(FILE *out, const struct block *block)
{
	switch (block->kind) {
	case BLOCK_ENTRY:
		text_print_hanging(out, block->text, block->tail);
		break;
	case BLOCK_ITEM:
		print_item(out, block);
		break;
	case BLOCK_GAP:
		fputc('\n', out);
		break;
	case BLOCK_TABLE:
		text_print_table(out, &block->table);
		break;
	case BLOCK_OUTLINE:
		print_outline(out, &block->table);
		break;
	case BLOCK_LIST:
		print_list(out, &block->table);
		break;
	case BLOCK_COMMAND:
		text_print_command(out, &block->words);
		break;
	default:
		print_note(out, block);
	}
}

void render_text(FILE *out, const struct blocks *blocks)
{
	for (size_t i = 0; i < blocks->count; i++)
		print_block(out, &blocks->at[i]);
}

/* git takes these for a comment or the start of the patch, and a mailbox for the next mail. */
static bool needs_indent(const char *line)
{
	static const char *const starts[] = { "#", "---", "diff -", "Index: ", "From " };

	for (size_t i = 0; i < ARRAY_SIZE(starts); i++)
		if (text_starts(line, starts[i]))
			return true;
	return false;
}

void render_commit(FILE *out, const struct blocks *blocks)
{
	AUTO_FREE char *text = NULL;
	size_t length;
	FILE *draft = xmemstream(&text, &length);

	render_text(draft, blocks);
	fclose(draft);
	for (char *rest = text, *line; (line = strsep(&rest, "\n")) && rest;)
		if (needs_indent(line))
			text_print_hanging(out, " ", line);
		else
			fprintf(out, "%s\n", line);
}
