/*
 * One description of columns and cells, printed as text, Markdown, HTML or CSV. Start from a zeroed
 * table, add the columns, then for each row call table_row() and add its cells from the left.
 * Text is escaped when it is printed.
 */
#pragma once

#include "report/blocks/text.h"
#include "util/json.h"

enum column_flag {
	COLUMN_RIGHT = 1 << 0,
	COLUMN_PROSE = 1 << 1,	  /* may be wrapped to make room */
	COLUMN_OPTIONAL = 1 << 2, /* shown to people only if some cell has text */
	COLUMN_KEY = 1 << 3,	  /* like the first, repeated when a wide table is split */
	COLUMN_BELOW = 1 << 4,	  /* in text, a second line of the column before */
	COLUMN_TIED = 1 << 5,	  /* a wide table is not split just before it */
	COLUMN_LIST = 1 << 6,	  /* it is wrapped at commas, if that is enough */
	COLUMN_NARROW = 1 << 7,	  /* only where lines are limited to TEXT_WIDTH */
	COLUMN_WIDE = 1 << 8,	  /* only where they are not */
};

struct table_column {
	char *title; /* for people; NULL leaves it out of text and Markdown */
	char *key;   /* for CSV; NULL leaves it out of that */
	unsigned int flags;
};

struct table_cell {
	char *text;
	bool is_number;
	double number;
};

struct table_row {
	struct table_cell *cells;
	size_t nr_cells; /* missing ones are empty */
	struct words details;
	bool gap_before;
};

struct table {
	struct table_column *columns;
	size_t nr_columns;
	struct table_row *rows;
	size_t nr_rows;
};

void table_column(struct table *table, const char *title, const char *key, unsigned int flags);
struct table_row *table_row(struct table *table);
/* A line that names what the rows under it are of. */
void table_heading(struct table *table, const char *text);

PRINTF(2) void table_cell(struct table *table, const char *format, ...);
/* Takes the string. */
void table_give(struct table *table, char *text);
/* NULL gives an empty cell. */
void table_text(struct table *table, const char *text);
/* People see the text; CSV gets the number in full, or nothing for NAN. */
void table_number(struct table *table, double number, const char *text);
/* For CSV: text or a number. Takes the reference. */
void table_value(struct table *table, json_t *value);
/* 0 stands for "not known", and gives an empty cell. */
void table_size(struct table *table, size_t count);
/* A remark on the current row: beneath it in text, in a last column in Markdown, not in CSV. */
PRINTF(2) void table_detail(struct table *table, const char *format, ...);

void table_free(struct table *table);

/* For renderers. */
const char *table_text_at(const struct table *table, size_t row, size_t column);
bool table_shows(const struct table *table, size_t column, bool narrow);
