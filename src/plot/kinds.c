#include "plot/plot.h"

#include "plot/rows.h"
#include "result/conditions.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* From so many results on, bars side by side are harder to follow than a line. */
#define MIN_TREND 4
/* A plot keeps so many even if few moved, to show what the rest look like. */
#define FEWEST_ROWS 15

static const struct plot_kind *const kinds[] = {
	&plot_cost,  &plot_bars,    &plot_change,      &plot_scaling, &plot_trend,
	&plot_sweep, &plot_latency, &plot_mitigations, &plot_calls,   &plot_shared,
};

const struct plot_kind *plot_kind_named(const char *name, struct error *err)
{
	struct words names = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (!strcasecmp(kinds[i]->name, name))
			return kinds[i];
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		words_add(&names, "%s", kinds[i]->name);

	AUTO_FREE char *list = words_take(&names, ", ");

	error_format(err, "there is no plot of kind '%s'; the kinds are %s", name, list);
	return NULL;
}

static bool is_counted(const struct view *view)
{
	return view->metric->kind == METRIC_COUNT;
}

const struct plot_kind *plot_kind_in(const struct plot_kind *kind, const struct view *view)
{
	return is_counted(view) && kind->of_counts ? kind->of_counts : kind;
}

bool plot_kind_suits(const struct plot_kind *kind, const struct view *view)
{
	return (kind->of_counts || !is_counted(view)) && (!kind->suits || kind->suits(view));
}

static bool has_verdicts(const struct comparison *comparison)
{
	return comparison->sampling == SAMPLING_PAIRS ||
	       comparison_nr_with(comparison, VERDICT_DESCRIPTIVE) < comparison->nr_compared;
}

static bool is_all_sweeps(const struct view *view)
{
	if (view->nr_rows * view->sides->count > plot_sweep.max_cells)
		return false;
	for (size_t i = 0; i < view->nr_rows; i++)
		if (!sweep_has(view, &view->rows[i]))
			return false;
	return true;
}

/* Results from different machines are in no order, and a line through them would mean nothing. */
static bool is_one_machine(const struct comparison *comparison)
{
	for (size_t i = 0; i < comparison->nr_sides; i++)
		if (!json_at(comparison->results[i]->host, "cpu.name"))
			return false;
	return !results_differ(comparison->results, comparison->nr_sides, OTHER_MACHINE);
}

const struct plot_kind *plot_kind_for(const struct view *view)
{
	const struct sides *sides = view->sides;

	if (sides->series && sides->count >= MIN_TREND && view->nr_rows)
		return &plot_trend;
	if (!view->comparison && plot_kind_suits(&plot_shared, view))
		return &plot_shared;
	if (is_counted(view) || !view->nr_rows)
		return view->comparison ? &plot_change : &plot_cost;
	if (plot_kind_suits(&plot_mitigations, view))
		return &plot_mitigations;
	if (sides->count >= MIN_TREND && !sides->paired && is_one_machine(view->comparison))
		return &plot_trend;
	if (view->comparison && has_verdicts(view->comparison))
		return &plot_change;
	if (plot_kind_suits(&plot_latency, view))
		return &plot_latency;
	if (is_all_sweeps(view))
		return &plot_sweep;
	if (view->comparison)
		return &plot_bars;
	return plot_kind_suits(&plot_scaling, view) ? &plot_scaling : &plot_cost;
}

/* A cost plot shows no change, so there the dearest rows lead, as they do in a single result. */
static bool ranks_by_cost(const struct plot_kind *kind, const struct view *view)
{
	return kind == &plot_cost || !view->comparison;
}

static size_t rows_on_a_page(const struct plot_kind *kind, const struct view *view)
{
	const size_t lines = kind == &plot_mitigations || !view->comparison ? 1
			     : kind == &plot_change			    ? view->sides->count - 1
									    : view->sides->count;
	const size_t most =
		kind->page_lines ? MAX(kind->page_lines / lines, FEWEST_ROWS) : kind->page_rows;
	size_t changed = 0;

	if (view->pick.top || !most || view->nr_rows <= most)
		return view->nr_rows;
	for (size_t i = 0; i < view->nr_rows; i++)
		changed += rank_has_changed(view->rows[i].rank);
	return ranks_by_cost(kind, view) ? most : MIN(MAX(changed, FEWEST_ROWS), most);
}

void plot_nothing(struct chart *chart)
{
	struct rows rows = { .chart = chart, .axis = { .title = "", .unit = AXIS_RATIO } };

	chart->script = plot_change.script;
	rows_add(&rows, "");
	rows_remark(&rows, "None of these rows is known to have changed.");
	axis_finish(&rows.axis, chart);
}

static void draw_nothing(struct chart *chart, const struct view *view)
{
	view_say_tallies(view, chart);
	plot_nothing(chart);
}

static int fill_chart(struct chart *chart, const struct plot_kind *kind, const struct view *view,
		      struct error *err)
{
	const char *label = view->comparison ? NULL : view->sides->at[0].result->label;

	if (!view_nr_all(view))
		return error_set(err, "there are no rows to plot");
	if (view->nr_rows * view->sides->count > kind->max_cells)
		return error_set(
			err, "a %s plot is limited to %zu figures, not %zu; pick rows with --only",
			kind->name, kind->max_cells, view->nr_rows * view->sides->count);
	if (view->nr_rows && !plot_kind_suits(kind, view))
		return error_set(
			err, "a %s plot needs %s", kind->name,
			is_counted(view) && !kind->of_counts
				? "times; counts give cost, bars, change, trend, calls and shared"
				: kind->needs);
	kind = plot_kind_in(kind, view);
	chart->script = kind->script;
	chart_say(chart, CHART_TITLE, "%s%s%.200s", kind->title, label && *label ? ": " : "",
		  label ? label : "");
	view_add_caption(view, chart);
	(view->nr_rows ? kind->draw : draw_nothing)(chart, view);
	for (size_t i = 0; kind != &plot_scaling && !is_counted(view) && i < view->nr_rows; i++)
		if (view->rows[i].tasks.count > 1 || view->rows[i].tasks.threaded)
			chart_say(
				chart, CHART_SUBTITLE,
				view->rows[i].tasks.threaded
					? "tN after a name: the time that each of N threads sees."
					: "xN after a name: the time that each of N copies sees.");
	return 0;
}

int plot_chart(struct chart *chart, const struct plot_kind *kind, const struct view *view,
	       struct error *err)
{
	const size_t count = rows_on_a_page(kind, view), all = view_nr_all(view);
	struct view page = *view;

	page.rows = NULL;
	page.nr_rows = 0;
	for (size_t i = 0; i < view->nr_rows; i++)
		*PUSH(page.rows, page.nr_rows) = view->rows[i];
	if (ranks_by_cost(kind, view))
		view_rank_by_cost(&page);
	if (count < view->nr_rows || pick_sorts(&view->pick))
		page.nr_rows = pick_rows(&(struct pick){ .sort = true, .top = count }, page.rows,
					 page.nr_rows);

	const int ret = fill_chart(chart, kind, &page, err);

	if (count < view->nr_rows)
		chart_say(chart, CHART_SUBTITLE, "%s first. " LEFT_OUT " --top all draws %s.",
			  ranks_by_cost(kind, view) ? "The costliest come" : "What moved comes",
			  all - count, all,
			  view->nr_rows < all ? "all that were picked" : "them too");
	else if (count < all)
		chart_say(chart, CHART_SUBTITLE, LEFT_OUT, all - count, all);
	free(page.rows);
	return ret;
}
