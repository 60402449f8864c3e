/* The pictures of a page. */
#include "plot/plot.h"

/* With more rows, all but the first start folded, or the tables would be far out of sight. */
#define MOST_ROWS_UNFOLDED 40

/* Takes the chart. If filling it has failed, err says why. */
static void add_chart(struct blocks *blocks, struct chart *chart, bool failed,
		      const struct plot_kind *kind, bool unfolded, struct error *err)
{
	size_t length;
	AUTO_FREE char *svg = failed ? NULL : chart_draw(chart, "svg", &length, err);

	if (svg) {
		add_block(blocks, unfolded ? BLOCK_OPEN_FOLD : BLOCK_FOLD, kind->title, NULL);
		add_block(blocks, BLOCK_PICTURE, kind->title, svg);
		add_block(blocks, BLOCK_FOLD_END, NULL, NULL);
	} else {
		add_note(blocks, "There is no %s plot: %s.", kind->name, err->text);
		say_warning("the page has no %s plot: %s", kind->name, err->text);
	}
	chart_free(chart);
}

static void add_plot(struct blocks *blocks, const struct plot_kind *kind, const struct view *view,
		     bool unfolded)
{
	struct chart chart = { 0 };
	struct error err;

	add_chart(blocks, &chart, plot_chart(&chart, kind, view, &err), plot_kind_in(kind, view),
		  unfolded, &err);
}

void add_pictures(struct blocks *blocks, const struct view *view,
		  const struct history_view *history)
{
	/* A trend is drawn only where it is the first choice, since it implies an order. */
	const struct plot_kind *const others[] = { &plot_calls,	  &plot_change,	 &plot_bars,
						   &plot_cost,	  &plot_scaling, &plot_sweep,
						   &plot_latency, &plot_shared };
	const struct plot_kind *first = plot_kind_for(view);
	struct chart trend = { 0 };
	struct error err;

	if (chart_check_gnuplot(NULL, &err)) {
		add_note(blocks, "There are none, since %s.", err.text);
		say_warning("the page has tables only, since %s", err.text);
		return;
	}
	if (history)
		add_chart(blocks, &trend, history_chart(&trend, history, &err), &plot_trend, true,
			  &err);
	add_plot(blocks, first, view, !history);
	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		if (others[i] != first && view->nr_rows && plot_kind_suits(others[i], view) &&
		    (others[i] != &plot_bars ||
		     (view->comparison && plot_kind_in(&plot_bars, view) == &plot_bars)))
			add_plot(blocks, others[i], view, view->nr_rows <= MOST_ROWS_UNFOLDED);
}
