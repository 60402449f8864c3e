/* What a comparison of counts opens with, and by default all that it says. */
#include "analysis/metrics/instructions.h"
#include "analysis/reach.h"
#include "report/comparison/comparison.h"
#include "report/layout.h"
#include "result/counts.h"

#include <math.h>

#define ROWS_OF_A_LINE 2

static bool has_few_rows(const struct view *view, enum room room)
{
	return room != ROOM_COMMIT && view->nr_rows <= SUMMARY_ROWS;
}

/* The rows with this verdict, as a whole. Those that moved by the largest share come first. */
static void add_rows_with(struct blocks *blocks, const struct view *view, size_t side,
			  enum verdict verdict)
{
	AUTO_JSON *shares = json_object();
	AUTO_WORDS names = { 0 }, phrases = { 0 };

	for (size_t i = 0; i < view->nr_rows; i++) {
		const struct change *change = view_change(view, i, side);

		if (change->verdict == verdict)
			json_set_number(shares, change->title,
					count_total_is_settled(change)
						? change->difference.value / fmax(change->before, 1)
						: 0);
	}
	totals_names(&names, shares);
	for (size_t i = 0; i < names.count; i++) {
		const double share = totals_at(shares, names.at[i]);

		words_add(&phrases, share == 0 ? "%s" : "%s %s", names.at[i],
			  change_text(1 + share).text);
	}
	if (phrases.count)
		add_block(blocks, BLOCK_ENTRY,
			  verdict == VERDICT_MORE ? "More:  " : "Fewer: ", NULL)
			->tail = words_take_some(&phrases, ROWS_OF_A_LINE);
}

/* A row that one side lacks, or whose verdict no cause accounts for. */
static bool is_unexplained(const struct change *change)
{
	bool stalls = false;

	for (size_t i = 0; i < json_array_size(change->causes); i++)
		stalls |= events_stall_more(json_at(json_array_get(change->causes, i), "events"));
	return (change->obstacle == OBSTACLE_ABSENT ||
		(change_is_settled(change) && count_has_moved(change))) &&
	       (!json_array_size(change->causes) || (events_stall_more(change->events) && !stalls));
}

static void add_unexplained(struct blocks *blocks, const struct view *view, size_t side)
{
	struct changes changes = { 0 };

	for (size_t i = 0; i < view->nr_rows; i++)
		if (is_unexplained(view_change(view, i, side)))
			*PUSH(changes.at, changes.count) = view_change(view, i, side);

	const size_t left = add_moves(blocks, view, &changes, SUMMARY_ROWS / 2 + 1);

	if (left)
		add_note(blocks,
			 "and %zu more rows that one side lacks, or that changed for no cause that "
			 "repeats",
			 left);
	free(changes.at);
}

/* Why rows have no verdict, where that is more than that they vary. */
static void add_reasons(struct blocks *blocks, const struct view *view, size_t side)
{
	json_t *index = json_object();
	AUTO_WORDS sentences = { 0 };

	for (size_t i = 0; i < view->nr_rows; i++) {
		const struct change *change = view_change(view, i, side);

		if (change->obstacle == OBSTACLE_ABSENT
			    ? row_has_figure(change->baseline) != row_has_figure(change->row) ||
				      (change->row && change->row->status == ROW_FAILED)
			    : change->obstacle || change->samples_to_settle)
			index_add(index, change->reason, change->title);
		if (change->nr_others && change->others->samples_to_settle)
			index_add(index, change->others->reason, change->title);
	}
	index_sentences(&sentences, index, SIZE_MAX, "No verdict for ");
	for (size_t i = 0; i < sentences.count && i < SUMMARY_ROWS; i++)
		add_note(blocks, "%s.", sentences.at[i]);
	if (sentences.count > SUMMARY_ROWS)
		add_note(blocks, "and %zu more reasons", sentences.count - SUMMARY_ROWS);
}

static void note_events(struct blocks *blocks, const struct view *view, size_t side)
{
	size_t count = 0;

	for (size_t i = 0; i < view->all.count; i++) {
		const struct change *change = view->all.at[i];

		count += change->side == side && change->events &&
			 change->verdict != change->of_instructions;
	}
	if (count)
		add_note(blocks, "Of those that are more, %zu gained only in costly events.",
			 count);
}

static bool has_moved(const struct view *view, size_t side)
{
	const struct change *cause;

	for (size_t i = 0; i < view->all.count; i++)
		if (view->all.at[i]->side == side &&
		    rank_of_change(view->all.at[i], &cause).standing <= STANDING_SHIFTED)
			return true;
	return false;
}

static void add_side(struct blocks *blocks, const struct view *view, size_t side, enum room room)
{
	const bool alone = view->sides->count == 2;
	const char *subject = json_text_at(view->sides->at[side].result->side, "subject");
	const json_t *reach = reach_of_side(view->comparison, side);

	if (subject && !alone)
		add_note(blocks, "%s %s", view->sides->at[side].label, subject);
	add_tally(blocks, view->comparison, side);
	if (room != ROOM_COMMIT)
		note_events(blocks, view, side);
	add_shared_tally(blocks, view, side);
	if (alone && reach_outcome(reach) != REACH_NOTHING_RAN)
		add_findings(blocks, view);
	if (!has_few_rows(view, room)) {
		add_rows_with(blocks, view, side, VERDICT_MORE);
		add_rows_with(blocks, view, side, VERDICT_FEWER);
	}
	add_reasons(blocks, view, side);
	if (!has_few_rows(view, room))
		add_unexplained(blocks, view, side);
	else if (alone)
		add_moves(blocks, view, &view->shown, SIZE_MAX);
	/* The table of such a series has its causes. */
	if (!alone && !reach && has_few_rows(view, room) && room == ROOM_SCREEN)
		return;
	if (alone && room != ROOM_COMMIT)
		add_gap(blocks);
	if (add_shared(blocks, view, side, room) && alone && room != ROOM_COMMIT)
		add_gap(blocks);
	if (add_causes(blocks, view, side, room) && reach && alone && room != ROOM_COMMIT)
		add_gap(blocks);
	add_reach(blocks, reach, has_moved(view, side), room);
	if (!reach && sides_are_of_patches(view->sides))
		add_note(blocks, "Without %s, it is not known whether anything ran this change.",
			 view->comparison->partial ? "all rows" : "lines");
	add_gap(blocks);
}

/* What would give a better answer, or NULL. */
static const char *hint(const struct view *view)
{
	for (size_t side = 1; side < view->sides->count; side++) {
		if (reach_outcome(reach_of_side(view->comparison, side)) == REACH_NOTHING_RAN &&
		    !has_moved(view, side))
			return "'syscost starter' prints a row to fill in, for --bench; --config "
			       "takes another configuration.";
	}
	for (size_t i = 0; i < view->shown.count; i++) {
		const struct change *change = view->shown.at[i];

		if (!json_array_size(change->causes))
			continue;
		if (!json_at(change->baseline->count, COUNT_CALLS) ||
		    !json_at(change->row->count, COUNT_CALLS))
			return "These counts have no calls, so a cause may be only what the edited "
			       "function calls.";
		if (!json_at(change->row->count, COUNT_LINES))
			return "For files and lines, give --symbols a vmlinux with "
			       "CONFIG_DEBUG_INFO.";
	}
	return NULL;
}

void add_count_answer(struct blocks *blocks, const struct view *view, enum room room)
{
	const struct sides *sides = view->sides;

	if (sides->count > 2)
		add_note(blocks,
			 sides->series ? "Each against the one before, from %s:" : "Against %s:",
			 sides->at[0].label);
	for (size_t side = 1; side < sides->count; side++)
		add_side(blocks, view, side, room);
	if (sides->count > 2) {
		add_findings(blocks, view);
		if (has_few_rows(view, room))
			add_moves(blocks, view, &view->shown, SIZE_MAX);
		add_gap(blocks);
	}
	add_timed(blocks, view);
	if (room == ROOM_COMMIT)
		return;
	if (!view_has_tables(view) && room == ROOM_SCREEN)
		add_setting(blocks, view->comparison, true);
	add_note(blocks, "Kernel instructions of one operation. %s",
		 rules_of(view->metric)->caveat);
	if (hint(view))
		add_note(blocks, "%s", hint(view));
	if (!view_has_tables(view) && room == ROOM_SCREEN)
		add_note(blocks,
			 "--full gives all rows, and --function NAME its callers and lines.");
	add_scaling_command(blocks, view);
	if (!sides_are_of_patches(sides))
		add_timing_command(blocks, view);
	else if (!sides->paired->timed && sides->count == 2)
		add_note(blocks, "--time goes on to time the rows that moved.");
	if (view_has_tables(view))
		add_gap(blocks);
}
