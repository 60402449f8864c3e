/* What a comparison opens with. */
#include "report/comparison/comparison.h"
#include "report/layout.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#define COLUMN_GAP 2
#define MOVES_OF_A_PAGE 15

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

void add_tally(struct blocks *blocks, const struct comparison *comparison, size_t side)
{
	char *const *labels = comparison->labels.at;
	AUTO_FREE char *tally = tally_text(comparison, side), *title = side_title(comparison, side);

	if (comparison->nr_sides == 2)
		add_block(blocks, BLOCK_NOTE, tally, NULL)->tail =
			xasprintf("(%s against %s)", labels[1], labels[0]);
	else if (text_starts(labels[side], title))
		add_note(blocks, "%s: %s", labels[side], tally);
	else
		add_note(blocks, "%s (%s): %s", title, labels[side], tally);
}

static int by_rank(const void *a, const void *b)
{
	const struct move *left = a, *right = b;

	return rank_compare(left->rank, right->rank)
		       ?: (left->index > right->index) - (left->index < right->index);
}

static struct move *find_moves(const struct changes *changes, size_t *count)
{
	struct move *moves = NULL;

	*count = 0;
	for (size_t i = 0; i < changes->count; i++) {
		struct move move = { .index = i };

		move.rank = rank_of_change(changes->at[i], &move.change);
		/*
		 * Shared lines are told in words, and would stand under the title of another
		 * figure.
		 */
		if (move.change->metric->kind == METRIC_SHARED_LINES) {
			move.change = changes->at[i];
			move.rank = rules_of(move.change->metric)->rank(move.change);
		}
		if (rank_has_changed(move.rank))
			*PUSH(moves, *count) = move;
	}
	/* A series is read row by row, in its own order. */
	if (*count && !moves->change->comparison->sides->series)
		qsort(moves, *count, sizeof(*moves), by_rank);
	return moves;
}

static void cell_subject(struct table *table, const struct change *change)
{
	table_cell(table, change->metric == change->comparison->metric ? "%s" : "%s %s",
		   change->title, change->metric->title);
}

static void cell_side_title(struct table *table, const struct change *change)
{
	table_give(table, side_title(change->comparison, change->side));
}

static void cell_brief(struct table *table, const struct change *change)
{
	table_text(table, row_has_figure(change->baseline) ? change_brief(change).text
							   : row_absence(change->baseline));
}

static void cell_move(struct table *table, const struct change *change)
{
	const struct figure figure = rules_of(change->metric)->change(change).value;

	if (change->obstacle == OBSTACLE_ABSENT)
		table_text(table, row_has_figure(change->row) ? "works" : row_absence(change->row));
	else
		table_text(table, *figure.text ? figure.text : "varies");
}

static void cell_percent(struct table *table, const struct change *change)
{
	const bool known = change->metric == change->comparison->metric &&
			   *rules_of(change->metric)->change(change).value.text;

	table_text(table,
		   known ? change_text(1 + change->difference.value / change->before).text : NULL);
}

/* What a line of text has left after the columns so far. */
static size_t room_left(const struct table *table)
{
	size_t used = 0;

	for (size_t column = 0; column < table->nr_columns; column++) {
		size_t width = strlen(table->columns[column].title ?: "");

		for (size_t row = 0; row < table->nr_rows; row++)
			width = MAX(width, strlen(table_text_at(table, row, column)));
		used += table_shows(table, column, true) ? width + COLUMN_GAP : 0;
	}
	return TEXT_WIDTH - MIN(used, TEXT_WIDTH);
}

static void add_blame(struct table *table, const struct move *moves, size_t room,
		      unsigned int flags)
{
	table_column(table, "cause", NULL, COLUMN_PROSE | COLUMN_LIST | COLUMN_OPTIONAL | flags);
	for (size_t i = 0; i < table->nr_rows; i++) {
		if (table->rows[i].nr_cells <= 1)
			continue;

		const struct change *change = moves++->change;
		const struct rules *rules = rules_of(change->metric);

		PUSH(table->rows[i].cells, table->rows[i].nr_cells)->text =
			rules->blame ? rules->blame(change, room) : NULL;
	}
}

static char **cause_in(struct table_row *row)
{
	return row->nr_cells > 1 && row->cells[row->nr_cells - 1].text
		       ? &row->cells[row->nr_cells - 1].text
		       : NULL;
}

/* Causes go below their rows if some name is too long, which would cut the table in two. */
static bool lower_causes(struct table *table, size_t room)
{
	AUTO_WORDS names = { 0 };
	bool fits = true;

	for (size_t i = 0; i < table->nr_rows; i++)
		words_split(&names, cause_in(&table->rows[i]) ? *cause_in(&table->rows[i]) : "",
			    " ,");
	for (size_t i = 0; i < names.count; i++)
		fits &= strlen(names.at[i]) <= room;
	for (size_t i = 0; !fits && i < table->nr_rows; i++) {
		char **cause = cause_in(&table->rows[i]);

		if (cause) {
			words_give(&table->rows[i].details, *cause);
			*cause = NULL;
		}
	}
	return !fits;
}

static void add_move_table(struct blocks *blocks, const struct view *view, const struct move *moves,
			   size_t count)
{
	const bool blames = rules_of(view->metric)->blame;
	const bool by_row =
		view->sides->series && view->sides->count > 2 && view->nr_rows <= SUMMARY_ROWS;
	struct change_table table = { 0 };

	if (!by_row)
		change_column(&table, "benchmark", 0, cell_subject);
	if (view->sides->count > 2)
		change_column(&table, "side", COLUMN_KEY, cell_side_title);
	change_column(&table, by_row ? "from" : layout_of(view->metric)->baseline_title,
		      COLUMN_RIGHT, cell_brief);
	change_column(&table, "change", COLUMN_RIGHT, cell_move);
	if (blames) {
		change_column(&table, "", COLUMN_RIGHT | COLUMN_OPTIONAL, cell_percent);
	} else {
		change_column(&table, "95% interval", COLUMN_RIGHT | COLUMN_OPTIONAL,
			      cell_interval);
		change_column(&table, "verdict", COLUMN_OPTIONAL, cell_verdict);
	}
	for (size_t i = 0; i < count; i++) {
		if (by_row && (!i || !text_is(moves[i].change->title, moves[i - 1].change->title)))
			table_heading(&table.table, moves[i].change->title);
		change_row(&table, moves[i].change, false);
	}

	struct table *plain = change_table_finish(&table);

	if (blames && count) {
		const size_t room = room_left(plain);

		add_blame(plain, moves, room, COLUMN_NARROW);
		if (!lower_causes(plain, room))
			add_blame(plain, moves, SIZE_MAX, COLUMN_WIDE);
	}
	add_table_if_any(blocks, plain, true);
}

static size_t count_changed_rows(const struct changes *changes)
{
	const struct change *cause;
	bool counted = false;
	size_t count = 0;

	for (size_t i = 0; i < changes->count; i++) {
		counted &= changes->at[i]->side > 1;
		if (!counted && rank_has_changed(rank_of_change(changes->at[i], &cause))) {
			counted = true;
			count++;
		}
	}
	return count;
}

static void note_screening(struct blocks *blocks, const struct changes *all)
{
	const struct change *worst = NULL;
	struct words sentences = { 0 };
	size_t bounded = 0, unbounded = 0;

	for (size_t i = 0; i < all->count; i++) {
		const struct change *change = all->at[i];

		if (!change->screened)
			continue;
		if (isnan(change->could_hide))
			unbounded++;
		else if (!bounded++ || change->could_hide > worst->could_hide)
			worst = change;
	}
	if (unbounded)
		words_add(&sentences, "%zu row%s not even screened, and could hide any change.",
			  unbounded, unbounded == 1 ? " was" : "s were");
	if (worst) {
		words_add(&sentences,
			  "%zu row%s only screened, and could hide a change of up to %s (%s).",
			  bounded, bounded == 1 ? " was" : "s were", hidden_text(worst).text,
			  worst->title);
	}
	if (sentences.count)
		add_block(blocks, BLOCK_NOTE, NULL, NULL)->text = words_take(&sentences, " ");
}

void add_findings(struct blocks *blocks, const struct view *view)
{
	const struct comparison *comparison = view->comparison;
	const size_t changed = count_changed_rows(&view->all);
	const size_t hidden = changed - count_changed_rows(&view->shown);
	const size_t left_out = comparison->nr_rows - view->nr_rows;
	const size_t descriptive = comparison_nr_with(comparison, VERDICT_DESCRIPTIVE);
	const bool judged = descriptive < comparison->nr_compared;

	if (descriptive)
		add_note(blocks,
			 "A descriptive row has no verdict: it may show drift, or other work.");
	if (judged && !changed)
		add_note(blocks, "No row is known to have changed.");
	note_screening(blocks, &view->all);
	if (hidden && judged)
		add_note(blocks, LEFT_OUT " Of those, %zu changed.", left_out, comparison->nr_rows,
			 hidden);
	else if (left_out)
		add_note(blocks, LEFT_OUT, left_out, comparison->nr_rows);
}

size_t add_moves(struct blocks *blocks, const struct view *view, const struct changes *changes,
		 size_t most)
{
	size_t count;
	AUTO_FREE struct move *moves = find_moves(changes, &count);
	const size_t shown = count <= most ? count : most - 1;

	add_move_table(blocks, view, moves, shown);
	return count - shown;
}

void add_time_answer(struct blocks *blocks, const struct view *view, enum room room)
{
	const struct comparison *comparison = view->comparison;

	if (comparison->nr_sides > 2)
		add_note(blocks, "Against %s:", comparison->labels.at[0]);
	for (size_t side = 1; side < comparison->nr_sides; side++)
		add_tally(blocks, comparison, side);
	add_findings(blocks, view);

	const size_t left = add_moves(blocks, view, &view->shown,
				      room == ROOM_COMMIT ? SIZE_MAX
				      : room == ROOM_PAGE ? MOVES_OF_A_PAGE
							  : SUMMARY_ROWS);

	if (left)
		add_note(blocks, "and %zu more below", left);
	add_gap(blocks);
}
