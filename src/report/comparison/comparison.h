/* The report of a comparison. Sides count from 1, after the baseline. */
#pragma once

#include "report/blocks/blocks.h"
#include "report/view.h"

/* How much an answer may say. */
enum room {
	ROOM_COMMIT,
	ROOM_SCREEN,
	ROOM_PAGE,
	ROOM_FULL,
};

/* With so few, a report can list them all. */
#define SUMMARY_ROWS 7

/* The parts of an answer. The tallies are of all rows. */
void add_tally(struct blocks *blocks, const struct comparison *comparison, size_t side);
void add_findings(struct blocks *blocks, const struct view *view);
/* A line for each of these changes that moved, up to so many. Gives how many are left. */
size_t add_moves(struct blocks *blocks, const struct view *view, const struct changes *changes,
		 size_t most);
/* The baseline's machine, and what differs between the sides, in a few lines. */
void add_setting(struct blocks *blocks, const struct comparison *comparison, bool in_brief);
/* Which rows run a side's patch, and what of it none does. reach is from reach_of_side(). */
void add_reach(struct blocks *blocks, const json_t *reach, bool rows_moved, enum room room);
/* The times that were taken after a count, beside its instructions. */
void add_timed(struct blocks *blocks, const struct view *view);
/* The causes of a side's counts, in as many lines as there is room for. Gives their number. */
size_t add_causes(struct blocks *blocks, const struct view *view, size_t side, enum room room);
/* Nothing unless some row has shared lines on both sides. The second gives how much it has said. */
void add_shared_tally(struct blocks *blocks, const struct view *view, size_t side);
size_t add_shared(struct blocks *blocks, const struct view *view, size_t side, enum room room);

bool view_has_tables(const struct view *view);
/* What follows the answer if so: the sides, and then the tables and notes of their layout. */
void add_details(struct blocks *blocks, const struct view *view);
/* The few lines for a commit message. */
void add_commit_lines(struct blocks *blocks, const struct view *view);

/* New strings: "1 slower, 0 faster, 239 same, 47 inconclusive" */
char *tally_text(const struct comparison *comparison, size_t side);
/* The side's label if all are short enough to head a column, else a letter. */
char *side_title(const struct comparison *comparison, size_t side);

/* A table with a line for each change, whose columns each know how to show one. */
typedef void change_cell(struct table *table, const struct change *change);

struct change_table {
	struct table table;
	struct cell_source {
		change_cell *cell;
		size_t later;
	} * sources;
	size_t later; /* columns that are added show the change so many sides after the line's own
		       */
};

void change_column(struct change_table *table, const char *title, unsigned int flags,
		   change_cell *cell);
/* The values of the baseline for 0, and otherwise of a side, under its title. */
void value_column(struct change_table *table, const struct comparison *comparison, size_t side,
		  unsigned int flags);
/* Of the baseline that this side is set against. */
void baseline_column(struct change_table *table, const struct comparison *comparison, size_t side);
/*
 * With the details that the rules give. A change without a metric is a mean, and has only a ratio.
 */
void change_row(struct change_table *table, const struct change *change, bool detailed);
/* Leaves a plain table. */
struct table *change_table_finish(struct change_table *table);

change_cell cell_title, cell_baseline_range, cell_side_range, cell_change, cell_interval,
	cell_verdict;

/* For the layouts. */
void add_time_answer(struct blocks *blocks, const struct view *view, enum room room);
void add_count_answer(struct blocks *blocks, const struct view *view, enum room room);
void add_time_changes(struct blocks *blocks, const struct view *view);
void add_count_changes(struct blocks *blocks, const struct view *view);
/* What the intervals rest on, if there are any. */
void note_method(struct words *notes, const struct comparison *comparison,
		 const struct changes *changes);
/* What the verdicts of times mean, and how to get those that are lacking. */
void time_notes(struct words *notes, const struct view *view);
/* These add nothing where there are no other metrics, profiles, indexes or rows that moved. */
void add_others(struct blocks *blocks, const struct view *view, size_t side);
void others_notes(struct words *notes, const struct view *view);
void add_profile_changes(struct blocks *blocks, const struct view *view, size_t side);
void profile_notes(struct words *notes, const struct view *view);
void indexes_table(struct table *table, struct words *notes, const struct view *view);
void add_timing_command(struct blocks *blocks, const struct view *view);
void add_scaling_command(struct blocks *blocks, const struct view *view);
