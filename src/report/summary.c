#include "report/summary.h"

#include "report/comparison.h"
#include "report/counts.h"
#include "report/parts.h"
#include "report/pick.h"
#include "report/screening.h"
#include "result/counts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define MOST_FUNCTIONS 3
#define COLUMN_GAP 2

/* A row that moved on one side. */
struct move {
	const struct change *change;
	struct rank rank;
	size_t index;
};

char *tally_text(const struct comparison *comparison, size_t side)
{
	const struct tally tally = comparison_tally(comparison, side);
	struct words phrases = { 0 };

	/* Where nothing was judged, "0 slower" would pass for a finding. */
	for (size_t i = 0; i < ARRAY_SIZE(tally.at); i++)
		if (tally.at[i].count || (i < TALLY_VERDICTS && tally.is_judged))
			words_add(&phrases, "%zu %s", tally.at[i].count, tally.at[i].name);
	if (!phrases.count)
		words_add(&phrases, "no rows");
	return words_take(&phrases, ", ");
}

static void print_lone_tally(FILE *out, const char *tally, char *const *labels, enum format format)
{
	char *sides = xasprintf("(%s against %s)", labels[1], labels[0]);

	if (format != FORMAT_TABLE || strlen(tally) + 1 + strlen(sides) <= TEXT_WIDTH) {
		note_print(out, format, "%s %s", tally, sides);
	} else {
		note_print(out, format, "%s", tally);
		note_print(out, format, "%s", sides);
	}
	free(sides);
}

static void print_tallies(FILE *out, const struct comparison *comparison, enum format format)
{
	char *const *labels = comparison->labels.at;

	if (comparison->nr_sides > 2)
		note_print(out, format, "Against %s:", labels[0]);
	for (size_t side = 1; side < comparison->nr_sides; side++) {
		char *tally = tally_text(comparison, side), *title = side_title(comparison, side);

		if (comparison->nr_sides == 2)
			print_lone_tally(out, tally, labels, format);
		else if (text_starts(labels[side], title))
			note_print(out, format, "%s: %s", labels[side], tally);
		else
			note_print(out, format, "%s (%s): %s", title, labels[side], tally);
		free(title);
		free(tally);
	}
}

static int by_rank(const void *a, const void *b)
{
	const struct move *left = a, *right = b;

	return rank_compare(left->rank, right->rank)
		       ?: (left->index > right->index) - (left->index < right->index);
}

static struct move *find_moves(const struct comparison *comparison, size_t *count)
{
	struct move *moves = NULL;

	*count = 0;
	for (size_t i = 0; i < comparison->nr_changes; i++) {
		struct move move = { .index = i };

		move.rank = rank_of_change(comparison, &comparison->changes[i], &move.change);
		if (rank_has_changed(move.rank))
			*PUSH(moves, *count) = move;
	}
	if (*count)
		qsort(moves, *count, sizeof(*moves), by_rank);
	return moves;
}

static void add_figure(struct table *table, const struct change *change, const struct row *row,
		       double value)
{
	if (!row_has_figure(row))
		table_text(table, row_absence(row));
	else if (row->count)
		table_cell(table, "%s%s", count_is_exact(row->count) ? "" : "~",
			   count_figures(row->count).value.text);
	else
		table_text(table, metric_text(change->metric, value).text);
}

static void add_move(struct table *table, const struct comparison *comparison,
		     const struct change *change)
{
	char *name = row_title(change->name, change->tasks);
	char *side = side_title(comparison, change->side);
	const struct figures figures = metric_change_figures(change);

	table_row(table);
	table_cell(table, change->metric == comparison->metric ? "%s" : "%s %s", name,
		   change->metric->title);
	table_text(table, side);
	add_figure(table, change, change->baseline, change->before);
	if (change->obstacle == OBSTACLE_ABSENT) {
		table_text(table, row_has_figure(change->row) ? "works" : row_absence(change->row));
	} else if (change->metric == count_metric) {
		table_text(table, count_total_is_settled(change)
					  ? signed_text(change->difference.value).text
					  : "varies");
	} else {
		table_text(table, figures.value.text);
		table_text(table, figures.interval.text);
		table_text(table, verdict_name(change->verdict));
	}
	free(side);
	free(name);
}

/* What a line of text has left after the columns so far. */
static size_t room_left(const struct table *table)
{
	size_t used = 0;

	for (size_t column = 0; column < table->nr_columns; column++) {
		size_t width = strlen(table->columns[column].title ?: "");

		for (size_t row = 0; row < table->nr_rows; row++)
			width = MAX(width, strlen(table_text_at(table, row, column)));
		used += table_shows(table, column) ? width + COLUMN_GAP : 0;
	}
	return TEXT_WIDTH - MIN(used, TEXT_WIDTH);
}

/* What gave the verdict, and as many other functions and costly events as fit. */
static char *causes_text(const struct change *change, size_t room)
{
	char *events = events_text(change->events, true);
	const bool by_events = change->verdict != change->of_instructions ||
			       (*events && change->verdict == VERDICT_SAME);
	const bool with_events = by_events || count_stalls_more(change);
	struct words functions = { 0 }, phrases = { 0 };
	size_t used = with_events ? strlen(events) + strlen(", ") : 0;

	leading_functions(&functions, change, by_events ? 0 : MOST_FUNCTIONS);
	for (size_t i = 0; i < functions.count; i++) {
		used += strlen(functions.at[i]) + (i ? strlen(", ") : 0);
		if (!i || used <= room)
			words_add(&phrases, "%s", functions.at[i]);
	}
	if (*events &&
	    (with_events || !phrases.count || used + strlen(", ") + strlen(events) <= room))
		words_add(&phrases, "%s", events);
	words_free(&functions);
	free(events);
	return words_take(&phrases, ", ");
}

static void moves_table(struct table *table, const struct comparison *comparison,
			const struct move *moves, size_t count, enum format format)
{
	const bool counted = comparison->metric == count_metric;

	table_column(table, "benchmark", NULL, 0);
	table_column(table, comparison->nr_sides > 2 ? "side" : NULL, NULL, COLUMN_KEY);
	table_column(table, counted ? "instructions" : "baseline", NULL, COLUMN_RIGHT);
	table_column(table, "change", NULL, COLUMN_RIGHT);
	for (size_t i = 0; i < count; i++)
		add_move(table, comparison, moves[i].change);
	if (!counted) {
		table_column(table, "95% interval", NULL, COLUMN_RIGHT | COLUMN_OPTIONAL);
		table_column(table, "verdict", NULL, COLUMN_OPTIONAL);
		return;
	}

	const size_t room = format == FORMAT_TABLE ? room_left(table) : SIZE_MAX;

	table_column(table, "most in", NULL, COLUMN_PROSE | COLUMN_LIST | COLUMN_OPTIONAL);
	for (size_t i = 0; i < count; i++)
		PUSH(table->rows[i].cells, table->rows[i].nr_cells)->text =
			causes_text(moves[i].change, room);
}

static size_t count_changed_rows(const struct comparison *comparison)
{
	const struct change *cause;
	size_t count = 0;

	for (size_t row = 0; row < comparison->nr_rows; row++) {
		bool changed = false;

		for (size_t side = 1; side < comparison->nr_sides; side++)
			changed |= rank_has_changed(rank_of_change(
				comparison, comparison_at(comparison, row, side), &cause));
		count += changed;
	}
	return count;
}

static size_t count_by_events(const struct comparison *comparison)
{
	size_t count = 0;

	for (size_t i = 0; comparison->metric == count_metric && i < comparison->nr_changes; i++)
		count += comparison->changes[i].verdict != comparison->changes[i].of_instructions;
	return count;
}

static void print_findings(FILE *out, const struct comparison *comparison, enum format format)
{
	const struct comparison *whole = comparison->whole ?: comparison;
	const size_t changed = count_changed_rows(whole);
	const size_t hidden = changed - count_changed_rows(comparison);
	const size_t left_out = whole->nr_rows - comparison->nr_rows;
	const bool judged = comparison_nr_with(whole, VERDICT_DESCRIPTIVE) < whole->nr_compared;
	char *screened = screened_rows_text(whole);

	if (comparison_nr_with(whole, VERDICT_DESCRIPTIVE))
		note_print(out, format,
			   "A descriptive row has no verdict: it may show drift, or other work.");
	if (judged && !changed)
		note_print(out, format, "No row is known to have changed.");
	if (count_by_events(whole))
		note_print(out, format, "Of those that are more, %zu gained only in costly events.",
			   count_by_events(whole));
	if (screened)
		note_print(out, format, "%s", screened);
	free(screened);
	if (hidden && judged)
		note_print(out, format, LEFT_OUT " Of those, %zu changed.", left_out,
			   whole->nr_rows, hidden);
	else if (left_out)
		note_print(out, format, LEFT_OUT, left_out, whole->nr_rows);
}

void summary_print(FILE *out, const struct comparison *comparison, size_t most, enum format format)
{
	size_t count;
	struct move *moves = find_moves(comparison, &count);
	const size_t shown = count <= most ? count : most - 1;
	struct table table = { 0 };

	print_tallies(out, comparison, format);
	print_findings(out, comparison, format);
	moves_table(&table, comparison, moves, shown, format);
	print_table_if_any(out, &table, true, format);
	if (shown < count)
		note_print(out, format, "and %zu more below", count - shown);
	if (format == FORMAT_TABLE)
		fputc('\n', out);
	free(moves);
}
