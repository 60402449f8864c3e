/* The data that tasks share although they have objects of their own, by the number of its rows. */
#include "analysis/metrics/shared.h"

#include "plot/plot.h"
#include "plot/rows.h"

#include <math.h>

#define MOST_DATA 25

static json_t *map_of_side(const struct view *view, size_t side)
{
	AUTO_LISTING listing = view_listing(view, side, false);

	return shared_map(listing.rows, listing.count, true);
}

static bool suits(const struct view *view)
{
	bool any = false;

	for (size_t side = 0; side < view->sides->count; side++) {
		AUTO_JSON *map = map_of_side(view, side);

		any |= json_object_size(map) > 0;
	}
	return any;
}

static void add_bar(struct rows *rows, const json_t *entry, size_t side)
{
	json_t *names = json_at(entry, "rows");
	const double count = (double)json_object_size(names);

	rows_line(rows, whole_text(count).text);
	rows_detail(rows, json_object_iter_key(json_object_iter(names)));
	rows_mark(rows, side + 1, (struct estimate){ count, NAN, NAN });
}

static void draw(struct chart *chart, const struct view *view)
{
	struct rows rows = { .chart = chart,
			     .axis = { .title = "rows that share it", .scale = AXIS_FROM_ZERO } };
	AUTO_JSON *maps = json_array(), *all = json_object();
	AUTO_WORDS titles = { 0 };

	for (size_t side = 0; side < view->sides->count; side++) {
		json_array_append_new(maps, map_of_side(view, side));
		json_object_update(all, json_array_get(maps, side));
	}
	shared_by_rows(&titles, all);
	chart_say(chart, CHART_SUBTITLE,
		  "Kernel data whose cache line moves between two CPUs, although each task has "
		  "objects of its own. Beside each is one of its rows.");

	const size_t most = view->pick.top == TOP_ALL ? titles.count : MOST_DATA;

	if (titles.count > most)
		chart_say(chart, CHART_SUBTITLE, "These are %d of %zu; --top all draws the rest.",
			  MOST_DATA, titles.count);
	view_add_legend(view, chart);
	for (size_t i = 0; i < titles.count && i < most; i++) {
		rows_add(&rows, titles.at[i]);
		for (size_t side = 0; side < view->sides->count; side++)
			add_bar(&rows, json_object_get(json_array_get(maps, side), titles.at[i]),
				side);
	}
	axis_finish(&rows.axis, chart);
}

const struct plot_kind plot_shared = {
	.name = "shared",
	.title = "Shared cache lines",
	.script = "bars.gp",
	.max_cells = MAX_LINES,
	.suits = suits,
	.needs = "a row of 'syscost count --copies 2' whose tasks share a line",
	.draw = draw,
	.of_counts = &plot_shared,
};
