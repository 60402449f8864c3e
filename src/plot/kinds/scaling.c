/* Throughput against the number of copies and of threads. */
#include "plot/panel.h"
#include "plot/plot.h"
#include "result/derived.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* From this ratio of most copies to fewest, the axes are logarithmic. */
#define MANY 32

static bool suits(const struct view *view)
{
	for (size_t i = 0; i < view->nr_rows; i++)
		for (size_t j = 0; view->rows[i].tasks.count > 1 && j < view->nr_rows; j++)
			if (view->rows[j].tasks.count &&
			    view->rows[j].tasks.count < view->rows[i].tasks.count &&
			    !strcmp(view->rows[i].name, view->rows[j].name))
				return true;
	return false;
}

static int by_copies(const void *a, const void *b)
{
	const struct view_row *left = a, *right = b;

	if (left->tasks.count == right->tasks.count)
		return left->tasks.threaded - right->tasks.threaded;
	return (left->tasks.count > right->tasks.count) - (left->tasks.count < right->tasks.count);
}

static struct estimate rate_per_s(const struct row *cell)
{
	const struct estimate ns = view_time_ns(cell);
	const double rate = row_has_time(cell) ? cell->ops_per_s : NAN;

	return (struct estimate){ rate, rate * ns.value / ns.high, rate * ns.value / ns.low };
}

static char *curve_name(const struct view *view, size_t side, const struct row *last)
{
	const struct estimate fairness = row_fairness(last);
	const double efficiency = row_efficiency(view->sides->at[side].result, last);
	const double idle = metric_of_row(&metrics[AT_IDLE], last);
	struct words phrases = { 0 };

	words_add(&phrases, "%u %s", last->tasks.count,
		  last->tasks.threaded ? "threads" : "copies");
	if (!isnan(efficiency))
		words_add(&phrases, "%.0f%% efficient", 100 * efficiency);
	if (!isnan(idle))
		words_add(&phrases, "%.0f%% idle", 100 * idle);
	if (!isnan(fairness.low + fairness.high))
		words_add(&phrases, "tasks %.0f..%.0f%%", 100 * fairness.low, 100 * fairness.high);
	return words_take(&phrases, ", ");
}

static size_t series_of(struct chart *chart, const struct view *view, size_t side, bool threaded)
{
	if (view->sides->count == 1 || !threaded)
		return side + 1 + threaded;

	AUTO_FREE char *name = xasprintf("%s, threads", view->sides->at[side].label);

	return chart_series(chart, name);
}

static void add_curve(struct panel *panel, const struct view *view, const struct view_row *rows,
		      size_t count, size_t side, bool threaded)
{
	const struct row *last = NULL;
	bool any = false;

	for (size_t i = 0; i < count; i++) {
		const struct row *cell = view_cell(view, &rows[i], side);

		any |= rows[i].tasks.threaded == threaded;
		if (row_has_time(cell) && cell->tasks.count > 1 && cell->tasks.threaded == threaded)
			last = cell;
	}
	if (!any)
		return;

	AUTO_FREE char *name = last ? curve_name(view, side, last) : NULL;

	panel_curve(panel, series_of(panel->chart, view, side, threaded), name);
	for (size_t i = 0; i < count; i++) {
		const struct row *cell = view_cell(view, &rows[i], side);

		/* Results from machines of different sizes have different counts. */
		if (cell && cell->tasks.threaded == threaded)
			panel_point(panel, cell->tasks.count, rate_per_s(cell));
	}
}

/* The rows are those of one benchmark. */
static void add_panel(struct chart *chart, const struct view *view, struct view_row *rows,
		      size_t count, json_t *omitted)
{
	qsort(rows, count, sizeof(*rows), by_copies);

	const double fewest = rows[0].tasks.count, most = rows[count - 1].tasks.count;
	const bool wide = most >= MANY * fewest;
	struct panel panel = {
		.chart = chart,
		.x = { .title = "tasks", .scale = wide ? AXIS_LOG : AXIS_LINEAR },
		.y = { .title = "operations per second, all tasks",
		       .scale = wide ? AXIS_LOG : AXIS_FROM_ZERO },
	};

	for (size_t side = 0; side < view->sides->count; side++) {
		add_curve(&panel, view, rows, count, side, false);
		add_curve(&panel, view, rows, count, side, true);
		for (size_t i = 0; i < count; i++) {
			axis_tick(&panel.x, rows[i].tasks.count, NULL);
			if (!row_has_time(view_cell(view, &rows[i], side)))
				view_omit(omitted, view, &rows[i], side, NULL);
		}
	}
	/* Copies and threads each have a diagonal of their own. */
	for (size_t i = 0; i < count && rows[i].tasks.count == fewest && most > fewest; i++) {
		const double per_s = rate_per_s(view_cell(view, &rows[i], 0)).value;

		if (!isnan(per_s))
			panel_guide(&panel, fewest, per_s, most, per_s * most / fewest, NULL);
	}

	AUTO_FREE char *name = view_row_name(
		view, &(struct view_row){ rows[0].name, as_copies(1), .index = rows[0].index });

	panel_finish(&panel, name);
}

static void draw(struct chart *chart, const struct view *view)
{
	AUTO_FREE struct view_row *rows = xcalloc(view->nr_rows, sizeof(*rows));
	json_t *omitted = json_object();
	AUTO_WORDS done = { 0 };

	view_add_legend(view, chart);
	view_say_intervals(view, chart);
	chart_say(chart, CHART_SUBTITLE,
		  "Perfect scaling follows the dashed diagonal from one task. Each key describes "
		  "the last point of its curve: its share of that, the idle time of its CPUs, and "
		  "its slowest and fastest task against their mean.");
	for (size_t i = 0; i < view->nr_rows; i++) {
		const char *name = view->rows[i].name;
		size_t count = 0;

		if (!view->rows[i].tasks.count)
			index_add(omitted, "the number of copies is not known", name);
		if (!view->rows[i].tasks.count || words_have(&done, name))
			continue;
		words_add(&done, "%s", name);
		for (size_t j = i; j < view->nr_rows; j++)
			if (view->rows[j].tasks.count && !strcmp(name, view->rows[j].name))
				rows[count++] = view->rows[j];
		add_panel(chart, view, rows, count, omitted);
	}
	caption_rows(chart, "Not drawn: ", omitted);
}

const struct plot_kind plot_scaling = {
	.name = "scaling",
	.title = "Scaling over copies and threads",
	.script = "curves.gp",
	.max_cells = MAX_CURVES,
	.suits = suits,
	.needs = "several numbers of copies or threads, as from 'syscost run --copies 1,2,all'",
	.draw = draw,
};
