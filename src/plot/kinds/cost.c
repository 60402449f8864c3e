/* Times as dots, and as bars. */
#include "analysis/units.h"
#include "plot/plot.h"
#include "plot/rows.h"

#include <math.h>
#include <stdlib.h>

static void add_absence(struct rows *rows, const struct view *view, const struct row *cell,
			size_t side)
{
	AUTO_FREE char *why = view_absence(cell);
	AUTO_FREE char *text = view->comparison
				       ? xasprintf("%.30s: %s", view->sides->at[side].label, why)
				       : xstrdup(why);

	rows_remark(rows, text);
}

static void add_time(struct rows *rows, const struct view *view, const struct view_row *row,
		     size_t side)
{
	const struct estimate time_ns = view_time_ns(view_cell(view, row, side));
	const struct figures figures = time_figures(time_ns);

	rows_line(rows, figures.value.text);
	rows_detail(rows, figures.interval.text);
	rows_mark(rows, side + 1, time_ns);
}

static void add_relative(struct rows *rows, const struct view *view, const struct view_row *row,
			 size_t side)
{
	const struct change *change = comparison_at(view->comparison, row->index, side ? side : 1);

	rows_line(rows, time_text(side ? change->after : change->before).text);
	if (!side) {
		rows_mark(rows, 1, (struct estimate){ 1, NAN, NAN });
	} else if (!isnan(change->ratio.value)) {
		rows_note(rows, change_text(change->ratio.value).text);
		if (change->verdict != VERDICT_DESCRIPTIVE)
			rows_note(rows, verdict_name(change->verdict));
		rows_mark(rows, side + 1, change->ratio);
	} else if (change->verdict != VERDICT_NONE) {
		rows_note(rows, "");
		rows_note(rows, verdict_name(change->verdict));
	}
}

static void add_rows(struct rows *rows, const struct view *view,
		     void (*add)(struct rows *, const struct view *, const struct view_row *,
				 size_t))
{
	view_add_legend(view, rows->chart);
	for (size_t i = 0; i < view->nr_rows; i++) {
		AUTO_FREE char *name = view_row_name(view, &view->rows[i]);

		rows_add(rows, name);
		for (size_t side = 0; side < view->sides->count; side++) {
			const struct row *cell = view_cell(view, &view->rows[i], side);

			if (row_has_time(cell))
				add(rows, view, &view->rows[i], side);
			else
				add_absence(rows, view, cell, side);
		}
	}
	axis_finish(&rows->axis, rows->chart);
}

static void draw_times(struct chart *chart, const struct view *view, enum axis_scale scale)
{
	struct rows rows = {
		.chart = chart,
		.axis = { .title = "time per operation", .unit = AXIS_NS, .scale = scale },
	};

	view_say_intervals(view, chart);
	add_rows(&rows, view, add_time);
}

static void draw_cost(struct chart *chart, const struct view *view)
{
	draw_times(chart, view, AXIS_LOG_IF_WIDE);
}

/* A bar has to start at zero, so rows of nanoseconds and of seconds share an axis as ratios. */
static void draw_bars(struct chart *chart, const struct view *view)
{
	struct rows rows = {
		.chart = chart,
		.axis = { .title = "time, as a share of the first result's",
			  .unit = AXIS_FRACTION },
	};

	if (!view->comparison) {
		draw_times(chart, view, AXIS_FROM_ZERO);
		return;
	}
	chart_say(chart, CHART_SUBTITLE, "Each row is scaled to %s. Shorter is faster.",
		  view->comparison->labels.at[0]);
	view_say_verdicts(view, chart);
	add_rows(&rows, view, add_relative);
}

const struct plot_kind plot_cost = {
	.name = "cost",
	.title = "Cost per operation",
	.script = "cost.gp",
	.max_cells = MAX_LINES,
	.page_lines = PAGE_LINES,
	.draw = draw_cost,
	.of_counts = &plot_counts,
};

const struct plot_kind plot_bars = {
	.name = "bars",
	.title = "Time per operation",
	.script = "bars.gp",
	.max_cells = MAX_LINES,
	.page_lines = PAGE_LINES,
	.draw = draw_bars,
	.of_counts = &plot_count_bars,
};
