/* Each side against the baseline, with its verdict. */
#include "analysis/units.h"
#include "plot/plot.h"
#include "plot/rows.h"

#include <math.h>
#include <stdlib.h>

static bool suits(const struct view *view)
{
	return view->comparison != NULL;
}

static void add_change(struct rows *rows, const struct view *view, const struct view_row *row,
		       size_t side)
{
	const struct comparison *comparison = view->comparison;
	const struct change *change = comparison_at(comparison, row->index, side);
	const struct figures figures = change_figures(change->ratio);
	AUTO_FREE char *name = view_row_name(view, row);
	AUTO_FREE char *with_side = xasprintf("%s, %s", name, comparison->labels.at[side]);

	rows_add(rows, comparison->nr_sides > 2 ? with_side : name);
	if (isnan(change->ratio.value)) {
		rows_remark(rows, change->reason);
		return;
	}
	rows_line(rows, figures.value.text);
	rows_detail(rows, figures.interval.text);
	rows_detail(rows, time_change_text(change_ns(change)).text);
	rows_note(rows, verdict_name(change->verdict));
	rows_mark(rows, chart_series(rows->chart, verdict_name(change->verdict)), change->ratio);
}

static void draw(struct chart *chart, const struct view *view)
{
	const struct comparison *comparison = view->comparison;
	struct rows rows = {
		.chart = chart,
		.axis = { .title = "time against the baseline",
			  .unit = AXIS_RATIO,
			  .scale = AXIS_LOG_IF_WIDE },
	};

	chart_say(chart, CHART_SUBTITLE, "From %s to %s. Right is slower.",
		  comparison->labels.at[0],
		  comparison->nr_sides > 2 ? "each of the others" : comparison->labels.at[1]);
	view_say_verdicts(view, chart);
	/* Without the threshold in sight, noise would fill the picture. */
	axis_cover(&rows.axis, 1 / (1 + comparison->threshold));
	axis_cover(&rows.axis, 1 + comparison->threshold);
	for (size_t i = 0; i < view->nr_rows; i++)
		for (size_t side = 1; side < comparison->nr_sides; side++)
			add_change(&rows, view, &view->rows[i], side);
	axis_finish(&rows.axis, chart);
}

const struct plot_kind plot_change = {
	.name = "change",
	.title = "Change in time per operation",
	.script = "change.gp",
	.max_cells = MAX_LINES,
	.page_lines = PAGE_LINES,
	.suits = suits,
	.needs = "two results or more, or the file of an `ab`",
	.draw = draw,
	.of_counts = &plot_count_changes,
};
