/* What each mitigation costs, as stacked bars. */
#include "analysis/units.h"
#include "plot/plot.h"
#include "plot/rows.h"
#include "report/report.h"

#include <math.h>
#include <stdlib.h>

/* Costs stack to the right of zero, and gains to its left. */
struct stack {
	double left, right;
};

static bool suits(const struct view *view)
{
	return view->sides->paired && is_attribution(view->sides->paired);
}

static void add_segment(struct rows *rows, struct stack *stack, const char *name,
			const struct cost *cost)
{
	double *end = cost->share.value < 0 ? &stack->left : &stack->right;
	const double from = *end;

	if (isnan(cost->share.value))
		return;
	*end += cost->share.value;
	axis_cover(&rows->axis, *end);
	CHART_ADD(rows->chart, "segments", FIELD_NUMBER("row", rows->row),
		  FIELD_NUMBER("place", rows->place),
		  FIELD_NUMBER("series", chart_series(rows->chart, name)),
		  FIELD_NUMBER("from", fmin(from, *end)), FIELD_NUMBER("to", fmax(from, *end)),
		  FIELD_NUMBER("resolved", cost_is_resolved(cost)));
}

/* The costs that are certain come first, so that noise does not shift them. */
static void add_segments(struct rows *rows, const struct attribution *attribution,
			 const struct attributed_row *row)
{
	struct stack stack = { 0, 0 };

	for (int resolved = 1; resolved >= 0; resolved--) {
		for (size_t i = 0; i < attribution->nr_causes; i++)
			if (cost_is_resolved(&row->costs[i]) == resolved)
				add_segment(rows, &stack, attribution->causes[i].name,
					    &row->costs[i]);
		if (cost_is_resolved(&row->remainder) == resolved)
			add_segment(rows, &stack, UNEXPLAINED, &row->remainder);
	}
}

static void add_row(struct rows *rows, const struct attribution *attribution,
		    const struct attributed_row *row)
{
	if (row->reason) {
		rows_remark(rows, row->reason);
		return;
	}

	AUTO_FREE char *whole = xasprintf("of %s", time_text(row->row->ns_per_op).text);

	rows_line(rows, time_change_text(row->total.ns.value).text);
	rows_detail(rows, whole);
	rows_mark(rows, 0, row->total.share);
	add_segments(rows, attribution, row);
}

static void add_words(struct chart *chart, const struct attribution *attribution)
{
	AUTO_WORDS caveats = { 0 };

	chart_say(chart, CHART_SUBTITLE,
		  "The time that goes away when each alone is switched off. Pale parts (dots in "
		  "text) cannot be told from zero.");
	chart_say(chart, CHART_SUBTITLE,
		  "The figure, and the whisker with its 95%% interval, are for all off together.");
	attribution_caveats(&caveats, attribution);
	for (size_t i = 0; i < caveats.count; i++)
		chart_say(chart, CHART_CAPTION, "%.400s", caveats.at[i]);
	for (size_t i = 0; i < attribution->nr_causes; i++)
		chart_series(chart, attribution->causes[i].name);
	chart_series(chart, UNEXPLAINED);
}

static void draw(struct chart *chart, const struct view *view)
{
	struct attribution attribution;
	struct rows rows = {
		.chart = chart,
		.axis = { .title = "share of the default's time",
			  .unit = AXIS_FRACTION,
			  .scale = AXIS_FROM_ZERO },
	};

	attribution_of(&attribution, view->sides->paired);
	add_words(chart, &attribution);
	for (size_t i = 0; i < view->nr_rows; i++) {
		const struct row *cell = view_cell(view, &view->rows[i], 0);
		AUTO_FREE char *name = row_title(view->rows[i].name, view->rows[i].tasks);

		rows_add(&rows, name);
		if (cell)
			add_row(&rows, &attribution,
				&attribution.rows[cell - attribution.doc->results[0].rows]);
		else
			rows_remark(&rows, "missing from the default");
	}
	axis_finish(&rows.axis, chart);
	attribution_free(&attribution);
}

const struct plot_kind plot_mitigations = {
	.name = "mitigations",
	.title = "What each mitigation costs",
	.script = "stacked.gp",
	.max_cells = MAX_LINES,
	.page_lines = PAGE_LINES,
	.suits = suits,
	.needs = "the file of an `attribute`",
	.draw = draw,
};
