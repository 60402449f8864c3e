/* Instruction counts, and their changes. */
#include "analysis/metrics/instructions.h"

#include "analysis/metrics/shared.h"
#include "plot/panel.h"
#include "plot/plot.h"
#include "plot/rows.h"
#include "result/counts.h"

#include <math.h>
#include <stdlib.h>

static void add_count(struct rows *rows, const struct row *cell, size_t side)
{
	if (!cell || !cell->count) {
		AUTO_FREE char *absence = view_absence(cell);

		rows_remark(rows, absence);
		return;
	}
	rows_line(rows, count_figures(cell->count).value.text);
	rows_detail(rows, count_is_exact(cell->count) ? "exact"
						      : count_figures(cell->count).interval.text);
	rows_mark(rows, side + 1, count_total(cell->count));
}

static void draw_counts(struct chart *chart, const struct view *view, enum axis_scale scale)
{
	struct rows rows = { .chart = chart,
			     .axis = { .title = "kernel instructions per operation",
				       .scale = scale } };

	chart_say(chart, CHART_SUBTITLE, "Medians, with the range over all boots.");
	view_add_legend(view, chart);
	for (size_t i = 0; i < view->nr_rows; i++) {
		AUTO_FREE char *name = view_row_name(view, &view->rows[i]);

		rows_add(&rows, name);
		for (size_t side = 0; side < view->sides->count; side++)
			add_count(&rows, view_cell(view, &view->rows[i], side), side);
	}
	axis_finish(&rows.axis, chart);
}

/* A logarithmic axis has no place for a control's 0, and this one has. */
static void draw_dots(struct chart *chart, const struct view *view)
{
	draw_counts(chart, view, AXIS_SIGNED_LOG);
}

static void draw_bars(struct chart *chart, const struct view *view)
{
	draw_counts(chart, view, AXIS_FROM_ZERO);
}

/* A new string: what gave the row its verdict. */
static char *cause_text(const struct change *change)
{
	struct words function = { 0 };

	if (change->verdict != change->of_instructions)
		return events_text(change->events, true);
	leading_causes(&function, change, 1);
	return words_take(&function, "");
}

static void add_marked_change(struct rows *rows, const struct change *change, const char *cause)
{
	const struct estimate before = count_total(change->baseline->count);
	const struct estimate after = count_total(change->row->count);
	const char *verdict = verdict_name(change->verdict);

	rows_line(rows, signed_text(change->difference.value).text);
	rows_detail(rows, change_text(1 + change->difference.value / change->before).text);
	rows_detail(rows, cause);
	rows_note(rows, verdict);
	rows_mark(rows, chart_series(rows->chart, verdict),
		  (struct estimate){ change->difference.value,
				     after.low - change->placement - before.high,
				     after.high - change->placement - before.low });
}

static void add_change(struct rows *rows, const struct comparison *comparison,
		       const struct change *change)
{
	AUTO_FREE char *name = xasprintf(comparison->nr_sides > 2 ? "%s, %s" : "%s", change->title,
					 comparison->labels.at[change->side]);
	AUTO_FREE char *cause = cause_text(change),
		       *remark = xasprintf("%s: %s", change->reason ?: "", cause);

	rows_add(rows, name);
	if (count_total_is_settled(change))
		add_marked_change(rows, change, cause);
	else
		rows_remark(rows, change_is_settled(change) ? remark : change->reason);

	AUTO_FREE char *shared =
		change_of_shared(change) ? shared_summary(change->others->shared) : NULL;
	AUTO_FREE char *line = shared && *shared ? xasprintf("shared lines, %s", shared) : NULL;

	if (line)
		rows_remark(rows, line);
}

static void draw_changes(struct chart *chart, const struct view *view)
{
	const struct comparison *comparison = view->comparison;
	struct rows rows = { .chart = chart,
			     .axis = { .title = "instructions more than the baseline",
				       .scale = AXIS_SIGNED_LOG } };

	chart_say(chart, CHART_SUBTITLE,
		  "From %s to %s, with the cause or the events behind each change.",
		  view->sides->series && comparison->nr_sides > 2 ? "each side"
								  : comparison->labels.at[0],
		  comparison->nr_sides == 2 ? comparison->labels.at[1]
		  : view->sides->series	    ? "the next"
					    : "each of the others");
	view_say_tallies(view, chart);
	axis_cover(&rows.axis, 1);
	for (size_t i = 0; i < view->nr_rows; i++)
		for (size_t side = 1; side < comparison->nr_sides; side++)
			add_change(&rows, comparison,
				   comparison_at(comparison, view->rows[i].index, side));
	axis_finish(&rows.axis, chart);
}

/* The largest step of a series is marked, with its cause. */
static void add_trend(struct chart *chart, const struct view *view, const struct view_row *row)
{
	struct panel panel = { .chart = chart,
			       .x = { .title = "", .scale = AXIS_LINEAR },
			       .y = { .title = "instructions", .scale = AXIS_LINEAR } };
	const struct change *largest = NULL;

	panel_curve(&panel, 1, NULL);
	for (size_t side = 0; side < view->sides->count; side++) {
		const struct row *cell = view_cell(view, row, side);
		const struct estimate total = count_total(cell ? cell->count : NULL);
		const struct change *change =
			side ? comparison_at(view->comparison, row->index, side) : NULL;

		axis_tick_tail(&panel.x, (double)side + 1, view->sides->at[side].label);
		panel_point(&panel, (double)side + 1, total);
		axis_cover_around(&panel.y, total.value);
		if (change && view->sides->series && count_total_is_settled(change) &&
		    fabs(change->difference.value) >
			    (largest ? fabs(largest->difference.value) : 0))
			largest = change;
	}

	AUTO_FREE char *name = view_row_name(view, row),
		       *cause = largest ? cause_text(largest) : NULL;

	if (largest) {
		AUTO_FREE char *key =
			xasprintf("%s in %s%s%s", signed_text(largest->difference.value).text,
				  view->sides->at[largest->side].label, *cause ? ": " : "", cause);

		panel_curve(&panel, 2, key);
		panel_point(&panel, (double)largest->side, count_total(largest->baseline->count));
		panel_point(&panel, (double)largest->side + 1, count_total(largest->row->count));
	}
	panel_finish(&panel, name);
}

static void draw_trends(struct chart *chart, const struct view *view)
{
	chart_say(chart, CHART_SUBTITLE,
		  "Medians, with the range over all boots. The axes need not start at zero. %s",
		  view->sides->series ? "Each row's largest step is marked, with its cause."
				      : "--series marks each row's largest step.");
	for (size_t i = 0; i < view->nr_rows; i++)
		add_trend(chart, view, &view->rows[i]);
}

const struct plot_kind plot_count_trend = {
	.name = "trend",
	.title = "Trend",
	.script = "curves.gp",
	.max_cells = MAX_LINES,
	.page_rows = 15,
	.draw = draw_trends,
};

const struct plot_kind plot_counts = {
	.name = "cost",
	.title = "Kernel instructions per operation",
	.script = "cost.gp",
	.max_cells = MAX_LINES,
	.page_lines = PAGE_LINES,
	.draw = draw_dots,
};

const struct plot_kind plot_count_bars = {
	.name = "bars",
	.title = "Kernel instructions per operation",
	.script = "bars.gp",
	.max_cells = MAX_LINES,
	.page_lines = PAGE_LINES,
	.draw = draw_bars,
};

const struct plot_kind plot_count_changes = {
	.name = "change",
	.title = "Change in kernel instructions per operation",
	.script = "count-change.gp",
	.max_cells = MAX_LINES,
	.page_lines = PAGE_LINES,
	.draw = draw_changes,
};
