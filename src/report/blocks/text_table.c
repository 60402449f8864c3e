/* Fits a table into TEXT_WIDTH columns of ASCII. */
#include "report/blocks/blocks.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define GAP 2
#define LEAST_NAME_WIDTH 12
#define LEAST_PROSE_WIDTH 30
#define LEAST_PAIRED_WIDTH 24 /* so that two columns of prose fit beside the names */
#define TITLE_WORD_WIDTH 16
#define WIDEST_CELL 40

/* A column that is shown. */
struct slot {
	size_t column;
	size_t below; /* the column of its second line, or 0 */
	unsigned int flags;
	size_t least;  /* what it cannot do without */
	size_t cells;  /* what keeps every cell on one line */
	size_t titled; /* and the title too */
	size_t width;
};

/* Columns that are printed together; the first holds the names. */
struct strip {
	struct slot *slots;
	size_t count;
	size_t gap;
};

static size_t ascii_width(const char *text)
{
	AUTO_FREE char *plain = text_ascii(text);

	return strlen(plain);
}

static size_t longest_word(const char *text)
{
	AUTO_WORDS words = { 0 };
	size_t longest = 1;

	words_split(&words, text, " ");
	for (size_t i = 0; i < words.count; i++)
		longest = MAX(longest, ascii_width(words.at[i]));
	return longest;
}

static size_t least_prose_width(const struct table *table)
{
	size_t count = 0;

	for (size_t column = 0; column < table->nr_columns; column++)
		count += table->columns[column].flags & COLUMN_PROSE &&
			 table_shows(table, column, true);
	return count > 1 ? LEAST_PAIRED_WIDTH : LEAST_PROSE_WIDTH;
}

static struct slot measure(const struct table *table, size_t column, bool is_first)
{
	const char *title = table->columns[column].title;
	const size_t word = longest_word(title);
	struct slot slot = { column, 0, table->columns[column].flags,
			     .cells = MIN(word, TITLE_WORD_WIDTH) };

	for (size_t row = 0; row < table->nr_rows; row++) {
		const size_t width = ascii_width(table_text_at(table, row, column));

		/* One outsize name should not push every figure to the right. */
		if (!is_first || width <= WIDEST_CELL)
			slot.cells = MAX(slot.cells, width);
	}
	slot.titled = MAX(slot.cells, ascii_width(title));
	if (is_first && !(slot.flags & COLUMN_PROSE))
		slot.least = MIN(slot.cells, LEAST_NAME_WIDTH);
	else
		slot.least = MIN(slot.cells, slot.flags & COLUMN_PROSE ? least_prose_width(table)
								       : WIDEST_CELL);
	slot.width = slot.least;
	return slot;
}

/* Beneath a name, a second line wraps instead of taking room. */
static void stack(struct slot *slot, struct slot below, bool is_first)
{
	slot->below = below.column;
	if (is_first)
		return;
	slot->cells = MAX(slot->cells, below.titled);
	slot->titled = MAX(slot->titled, below.titled);
	slot->width = slot->least = MAX(slot->least, MIN(below.titled, WIDEST_CELL));
}

static size_t strip_width(const struct strip *strip)
{
	size_t width = 0;

	for (size_t i = 0; i < strip->count; i++)
		width += strip->slots[i].width + (i ? strip->gap : 0);
	return width;
}

static void widen(struct strip *strip, struct slot *slot, size_t wanted)
{
	const size_t used = strip_width(strip);

	if (used < TEXT_WIDTH && wanted > slot->width)
		slot->width += MIN(wanted - slot->width, TEXT_WIDTH - used);
}

/* Spare room goes to the names, then evenly to the other cells, then to the titles. */
static void share_room(struct strip *strip)
{
	struct slot *slots = strip->slots;
	const size_t wanted = strip_width(strip) - slots[0].width + slots[0].cells;

	/* Closer columns are better than names on lines of their own. */
	if (!(slots[0].flags & COLUMN_PROSE) && wanted > TEXT_WIDTH &&
	    wanted - (strip->count - 1) <= TEXT_WIDTH)
		strip->gap--;
	widen(strip, &slots[0], slots[0].cells);
	for (size_t width = 1; width <= TEXT_WIDTH; width++)
		for (size_t i = 1; i < strip->count; i++)
			widen(strip, &slots[i], MIN(width, slots[i].cells));
	for (size_t i = 0; i < strip->count; i++)
		if (slots[i].titled - slots[i].width + strip_width(strip) <= TEXT_WIDTH)
			slots[i].width = slots[i].titled;
}

static void print_line(FILE *out, const struct strip *strip, const struct words *cells, size_t line)
{
	size_t owed = 0;

	for (size_t i = 0; i < strip->count; i++) {
		const struct slot *slot = &strip->slots[i];
		const char *text = line < cells[i].count ? cells[i].at[line] : "";
		const size_t spare = slot->width - strlen(text);
		const size_t before = slot->flags & COLUMN_RIGHT ? spare : 0;

		owed += before;
		if (*text) {
			fprintf(out, "%*s%s", (int)owed, "", text);
			owed = 0;
		}
		owed += spare - before + strip->gap;
	}
	fputc('\n', out);
}

/* A row past the last stands for the titles. */
static char *ascii_at(const struct table *table, size_t row, size_t column)
{
	return text_ascii(row == table->nr_rows ? table->columns[column].title
						: table_text_at(table, row, column));
}

static void print_row(FILE *out, const struct table *table, const struct strip *strip, size_t row)
{
	AUTO_FREE struct words *cells = xcalloc(strip->count, sizeof(*cells));
	size_t nr_lines = 0;

	for (size_t i = 0; i < strip->count; i++) {
		const struct slot *slot = &strip->slots[i];
		const bool is_title = row == table->nr_rows;
		char *text = ascii_at(table, row, slot->column);

		if (!i && !is_title && !(slot->flags & COLUMN_PROSE) && strlen(text) > slot->width)
			text_print_hanging(out, "", text);
		else if (slot->flags & COLUMN_LIST)
			text_wrap_list(&cells[i], text, slot->width);
		else
			text_wrap(&cells[i], text, slot->width);
		free(text);
		if (slot->below) {
			text = ascii_at(table, row, slot->below);
			text_wrap(&cells[i], text, slot->width);
			free(text);
		}
		nr_lines = MAX(nr_lines, cells[i].count);
	}
	for (size_t line = 0; line < nr_lines; line++)
		print_line(out, strip, cells, line);
	for (size_t i = 0; i < strip->count; i++)
		words_free(&cells[i]);
}

static void print_strip(FILE *out, const struct table *table, struct strip *strip, bool details)
{
	share_room(strip);
	print_row(out, table, strip, table->nr_rows);
	for (size_t row = 0; row < table->nr_rows; row++) {
		const struct table_row *at = &table->rows[row];

		if (at->gap_before && row)
			fputc('\n', out);
		print_row(out, table, strip, row);
		for (size_t i = 0; details && i < at->details.count; i++)
			text_print_hanging(out, "    ", at->details.at[i]);
	}
}

static bool try_slot(struct strip *strip, struct slot slot)
{
	*PUSH(strip->slots, strip->count) = slot;
	if (strip_width(strip) <= TEXT_WIDTH)
		return true;
	strip->count--;
	return false;
}

/* Takes the names, the keys that there is room for, and columns from *next on while they fit. */
static struct strip next_strip(const struct strip *all, size_t *next)
{
	const size_t reserved = *next < all->count ? GAP + all->slots[*next].least : 0;
	const size_t first = *next;
	struct strip strip = { .gap = GAP };

	try_slot(&strip, all->slots[0]);
	for (size_t i = 1; i < *next; i++)
		if (all->slots[i].flags & COLUMN_KEY &&
		    strip_width(&strip) + GAP + all->slots[i].least + reserved <= TEXT_WIDTH)
			try_slot(&strip, all->slots[i]);
	while (*next < all->count && try_slot(&strip, all->slots[*next]))
		++*next;
	if (*next < all->count && all->slots[*next].flags & COLUMN_TIED && *next > first + 1) {
		strip.count--;
		--*next;
	}
	return strip;
}

_Static_assert(LEAST_PROSE_WIDTH + GAP + WIDEST_CELL <= TEXT_WIDTH, "any two columns must fit");

void text_print_table(FILE *out, const struct table *table)
{
	struct strip all = { 0 };
	size_t next = 1;

	for (size_t column = 0; column < table->nr_columns; column++) {
		if (!table_shows(table, column, true))
			continue;

		const struct slot slot = measure(table, column, !all.count);

		if (slot.flags & COLUMN_BELOW && all.count && !all.slots[all.count - 1].below)
			stack(&all.slots[all.count - 1], slot, all.count == 1);
		else
			*PUSH(all.slots, all.count) = slot;
	}
	for (bool first = true; all.count && (first || next < all.count); first = false) {
		struct strip strip = next_strip(&all, &next);

		if (!first)
			fputc('\n', out);
		print_strip(out, table, &strip, first);
		free(strip.slots);
	}
	free(all.slots);
}
