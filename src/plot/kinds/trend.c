/* Each row across results in the order that they were given. */
#include "analysis/units.h"
#include "plot/panel.h"
#include "plot/plot.h"

#include <math.h>
#include <stdlib.h>

static bool suits(const struct view *view)
{
	return view->comparison != NULL;
}

static void add_panel(struct chart *chart, const struct view *view, const struct view_row *row,
		      json_t *omitted)
{
	const size_t last = view->sides->count - 1;
	const double ratio = view_time_ns(view_cell(view, row, last)).value /
			     view_time_ns(view_cell(view, row, 0)).value;
	struct panel panel = {
		.chart = chart,
		.x = { .title = "", .scale = AXIS_LINEAR },
		.y = { .title = "time per operation", .unit = AXIS_NS, .scale = AXIS_LINEAR },
	};

	panel_curve(&panel, 1, NULL);
	for (size_t side = 0; side <= last; side++) {
		const struct estimate time_ns = view_time_ns(view_cell(view, row, side));

		axis_tick_tail(&panel.x, (double)side + 1, view->sides->at[side].label);
		panel_point(&panel, (double)side + 1, time_ns);
		axis_cover_around(&panel.y, time_ns.value);
		if (isnan(time_ns.value))
			view_omit(omitted, view, row, side, NULL);
	}

	AUTO_FREE char *name = view_row_name(view, row);
	AUTO_FREE char *title = xasprintf("%s: %s overall", name, change_text(ratio).text);

	panel_finish(&panel, isnan(ratio) ? name : title);
}

static void draw(struct chart *chart, const struct view *view)
{
	json_t *omitted = json_object();
	AUTO_FREE char *labels = words_join(&view->comparison->labels, ", ");

	chart_say(chart, CHART_SUBTITLE, "From left to right: %s.", labels);
	view_say_intervals(view, chart);
	chart_say(chart, CHART_SUBTITLE,
		  "Overall changes, first to last, are descriptive. The axes need not start at "
		  "zero.");
	for (size_t i = 0; i < view->nr_rows; i++)
		add_panel(chart, view, &view->rows[i], omitted);
	caption_rows(chart, "Not drawn: ", omitted);
}

const struct plot_kind plot_trend = {
	.name = "trend",
	.title = "Trend",
	.script = "curves.gp",
	.max_cells = MAX_LINES,
	.page_rows = 15,
	.suits = suits,
	.needs = "two results or more, or a directory of runs",
	.draw = draw,
	.of_counts = &plot_count_trend,
};
