/*
 * The kinds of picture that results give. Each is a file in kinds/, and is listed in kinds.c;
 * kinds/change.c is a short one to copy. Any .gp file in scripts/gnuplot is built into the program.
 */
#pragma once

#include "plot/labels.h"

struct plot_kind {
	const char *name;
	const char *title;
	const char *script;
	size_t max_cells; /* rows times sides */
	/* How much it draws unless --top is given: lines, or else rows with a panel each. 0 is all.
	 */
	size_t page_lines, page_rows;
	/* Whether the view has what this kind shows; NULL if any has. */
	bool (*suits)(const struct view *view);
	const char *needs; /* what it lacks otherwise */
	void (*draw)(struct chart *chart, const struct view *view);
	const struct plot_kind *of_counts; /* what stands in for it between counts, or NULL */
};

#define PAGE_LINES 50
#define MAX_LINES 5000
#define MAX_CURVES 2000

extern const struct plot_kind plot_cost, plot_bars, plot_change, plot_scaling, plot_trend,
	plot_sweep, plot_latency, plot_mitigations, plot_counts, plot_count_bars,
	plot_count_changes;

const struct plot_kind *plot_kind_named(const char *name, struct error *err);
/* The kind that tells most about the view. */
const struct plot_kind *plot_kind_for(const struct view *view);
/* The kind itself, or its stand-in if the view has counts. */
const struct plot_kind *plot_kind_in(const struct plot_kind *kind, const struct view *view);
bool plot_kind_suits(const struct plot_kind *kind, const struct view *view);

/*
 * Fills a zeroed chart, caption and all, which needs chart_free() whatever is returned. Of more
 * rows than fit a page it draws the first in the order of --sort, unless the view was picked with
 * --top.
 */
int plot_chart(struct chart *chart, const struct plot_kind *kind, const struct view *view,
	       struct error *err);

/* In place of a picture, where --changed has left no row. */
void plot_nothing(struct chart *chart);

/* Whether the row is a point of a sweep that has others in the view. */
bool sweep_has(const struct view *view, const struct view_row *row);
