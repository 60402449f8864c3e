/* What a report for people is made of. It knows no format: a renderer prints it in one. */
#pragma once

#include "report/blocks/table.h"

enum block_kind {
	BLOCK_NOTE,  /* a paragraph. If a line is too short for it, its tail starts another */
	BLOCK_ENTRY, /* a tail that hangs behind its text */
	BLOCK_ITEM,  /* a name and its tail, with its words as remarks below */
	BLOCK_GAP,   /* in formats that do not set paragraphs apart anyway */
	BLOCK_TABLE,
	BLOCK_OUTLINE, /* a table of groups, names and values, which narrow text gives as a list */
	BLOCK_LIST,    /* its table's rows each have a label, and their items as details */
	BLOCK_COMMAND, /* words to paste into a shell */
	/* Only a page has the rest. */
	BLOCK_TITLE,
	BLOCK_ALERT,
	BLOCK_HEADING,
	BLOCK_FOLD, /* all up to its end can be hidden under the text */
	BLOCK_OPEN_FOLD,
	BLOCK_FOLD_END,
	BLOCK_PICTURE, /* the tail is its SVG */
};

struct block {
	enum block_kind kind;
	char *text, *tail;
	struct words words;
	struct table table;
};

struct blocks {
	struct block *at;
	size_t count;
};

#define AUTO_BLOCKS AUTO(blocks_free) struct blocks

/* It copies the texts, which may be NULL. */
struct block *add_block(struct blocks *blocks, enum block_kind kind, const char *text,
			const char *tail);
PRINTF(2) void add_note(struct blocks *blocks, const char *format, ...);
void add_gap(struct blocks *blocks);
/* A gap and a note for each, if there are any. Empties the list. */
void add_notes(struct blocks *blocks, struct words *notes);
/* These two empty the table. The second drops one without rows, and else gives true. */
void add_table(struct blocks *blocks, struct table *table);
bool add_table_if_any(struct blocks *blocks, struct table *table, bool after_gap);
/* Moves them all. */
void add_blocks(struct blocks *blocks, struct blocks *more);
void blocks_free(struct blocks *blocks);

/*
 * Text fits TEXT_WIDTH and loses nothing: titles and prose wrap, a long name gets a line of its
 * own, and then the columns are split over several tables.
 */
void render_text(FILE *out, const struct blocks *blocks);
/* The same, such that git and a mailbox take none of it for their own. */
void render_commit(FILE *out, const struct blocks *blocks);
void render_markdown(FILE *out, const struct blocks *blocks);
/* A page that needs no other file and runs no script. */
void render_html(FILE *out, const struct blocks *blocks);
/* Only the columns of tables that have keys. */
void render_csv(FILE *out, const struct blocks *blocks);

/* For render_text(). */
void text_print_table(FILE *out, const struct table *table);
void text_print_command(FILE *out, const struct words *words);
/* For the others: a new string. */
char *command_line(const struct words *words);
