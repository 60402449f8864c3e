/* Throughput against the number of copies. */
#include "report/plot/kinds.h"
#include "report/plot/panel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* From this ratio of most copies to fewest, the axes are logarithmic. */
#define MANY 32

static bool suits(const struct view *view)
{
	for (size_t i = 0; i < view->nr_rows; i++)
		for (size_t j = 0; view->rows[i].copies > 1 && j < view->nr_rows; j++)
			if (view->rows[j].copies && view->rows[j].copies < view->rows[i].copies &&
			    !strcmp(view->rows[i].name, view->rows[j].name))
				return true;
	return false;
}

static int by_copies(const void *a, const void *b)
{
	const struct view_row *left = a, *right = b;

	return (left->copies > right->copies) - (left->copies < right->copies);
}

static struct estimate rate_per_s(const struct row *cell)
{
	const struct estimate ns = view_time_ns(cell);
	const double rate = row_has_time(cell) ? cell->ops_per_s : NAN;

	return (struct estimate){ rate, rate * ns.value / ns.high, rate * ns.value / ns.low };
}

/* The rows are those of one benchmark. */
static void add_panel(struct chart *chart, const struct view *view, struct view_row *rows,
		      size_t count, json_t *omitted)
{
	qsort(rows, count, sizeof(*rows), by_copies);

	const double fewest = rows[0].copies, most = rows[count - 1].copies;
	const bool wide = most >= MANY * fewest;
	const double first_per_s = rate_per_s(view_cell(view, &rows[0], 0)).value;
	struct panel panel = {
		.chart = chart,
		.x = { .title = "copies", .scale = wide ? AXIS_LOG : AXIS_LINEAR },
		.y = { .title = "operations per second, all copies",
		       .scale = wide ? AXIS_LOG : AXIS_FROM_ZERO },
	};

	for (size_t side = 0; side < view->sides->count; side++) {
		panel_curve(&panel, side + 1, NULL);
		for (size_t i = 0; i < count; i++) {
			const struct row *cell = view_cell(view, &rows[i], side);

			axis_tick(&panel.x, rows[i].copies, NULL);
			/* Results from machines of different sizes have different counts. */
			if (cell)
				panel_point(&panel, rows[i].copies, rate_per_s(cell));
			if (!row_has_time(cell))
				view_omit(omitted, view, &rows[i], side, NULL);
		}
	}
	if (count > 1 && !isnan(first_per_s))
		panel_guide(&panel, fewest, first_per_s, most, first_per_s * most / fewest, NULL);

	char *name = view_row_name(view, &(struct view_row){ rows[0].name, 1, rows[0].index });

	panel_finish(&panel, name);
	free(name);
}

static void draw(struct chart *chart, const struct view *view)
{
	struct view_row *rows = xcalloc(view->nr_rows, sizeof(*rows));
	json_t *omitted = json_object();
	struct words done = { 0 };

	view_add_legend(view, chart);
	view_say_intervals(view, chart);
	chart_say(chart, CHART_SUBTITLE, "Perfect scaling follows the dashed diagonal.");
	for (size_t i = 0; i < view->nr_rows; i++) {
		const char *name = view->rows[i].name;
		size_t count = 0;

		if (!view->rows[i].copies)
			index_add(omitted, "the number of copies is not known", name);
		if (!view->rows[i].copies || words_have(&done, name))
			continue;
		words_add(&done, "%s", name);
		for (size_t j = i; j < view->nr_rows; j++)
			if (view->rows[j].copies && !strcmp(name, view->rows[j].name))
				rows[count++] = view->rows[j];
		add_panel(chart, view, rows, count, omitted);
	}
	caption_rows(chart, "Not drawn: ", omitted);
	words_free(&done);
	free(rows);
}

const struct plot_kind plot_scaling = {
	.name = "scaling",
	.title = "Scaling over copies",
	.script = "curves.gp",
	.max_cells = MAX_CURVES,
	.suits = suits,
	.needs = "several numbers of copies, as from 'syscost run --copies 1,2,all'",
	.draw = draw,
};
