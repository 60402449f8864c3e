#include "report/blocks/blocks.h"

struct block *add_block(struct blocks *blocks, enum block_kind kind, const char *text,
			const char *tail)
{
	struct block *block = PUSH(blocks->at, blocks->count);

	*block = (struct block){ .kind = kind, .text = xstrdup(text), .tail = xstrdup(tail) };
	return block;
}

void add_note(struct blocks *blocks, const char *format, ...)
{
	add_block(blocks, BLOCK_NOTE, NULL, NULL)->text = FORMAT_ARGUMENTS(format);
}

void add_gap(struct blocks *blocks)
{
	if (!blocks->count || blocks->at[blocks->count - 1].kind != BLOCK_GAP)
		add_block(blocks, BLOCK_GAP, NULL, NULL);
}

void add_notes(struct blocks *blocks, struct words *notes)
{
	if (notes->count)
		add_gap(blocks);
	for (size_t i = 0; i < notes->count; i++)
		add_note(blocks, "%s", notes->at[i]);
	words_free(notes);
}

void add_table(struct blocks *blocks, struct table *table)
{
	add_block(blocks, BLOCK_TABLE, NULL, NULL)->table = *table;
	*table = (struct table){ 0 };
}

bool add_table_if_any(struct blocks *blocks, struct table *table, bool after_gap)
{
	if (!table->nr_rows) {
		table_free(table);
		return false;
	}
	if (after_gap)
		add_gap(blocks);
	add_table(blocks, table);
	return true;
}

void add_blocks(struct blocks *blocks, struct blocks *more)
{
	for (size_t i = 0; i < more->count; i++)
		*PUSH(blocks->at, blocks->count) = more->at[i];
	free(more->at);
	*more = (struct blocks){ 0 };
}

void blocks_free(struct blocks *blocks)
{
	for (struct block *block = blocks->at; block < blocks->at + blocks->count; block++) {
		free(block->text);
		free(block->tail);
		words_free(&block->words);
		table_free(&block->table);
	}
	free(blocks->at);
	*blocks = (struct blocks){ 0 };
}
