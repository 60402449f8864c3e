#include "report/blocks/blocks.h"

#include <math.h>

static void print_cell(FILE *out, struct table_cell cell)
{
	if (cell.is_number && isfinite(cell.number)) {
		fprintf(out, "%.12g", cell.number);
	} else if (!cell.is_number && cell.text) {
		AUTO_FREE char *field = text_csv(cell.text);

		fputs(field, out);
	}
}

/* Without a row, prints the keys. */
static void print_line(FILE *out, const struct table *table, const struct table_row *row)
{
	const char *separator = "";

	for (size_t i = 0; i < table->nr_columns; i++) {
		if (!table->columns[i].key)
			continue;
		fputs(separator, out);
		separator = ",";
		if (!row)
			print_cell(out, (struct table_cell){ .text = table->columns[i].key });
		else if (i < row->nr_cells)
			print_cell(out, row->cells[i]);
	}
	fputc('\n', out);
}

void render_csv(FILE *out, const struct blocks *blocks)
{
	for (const struct block *block = blocks->at; block < blocks->at + blocks->count; block++) {
		if (block->kind != BLOCK_TABLE && block->kind != BLOCK_OUTLINE)
			continue;
		print_line(out, &block->table, NULL);
		for (size_t row = 0; row < block->table.nr_rows; row++)
			print_line(out, &block->table, &block->table.rows[row]);
	}
}
