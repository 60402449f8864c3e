/* From a view, a history or a prediction to a chart, and from that to a picture. */
#pragma once

#include "analysis/predict/predict.h"
#include "plot/chart.h"
#include "plot/labels.h"
#include "report/history.h"

/*
 * The kinds of picture that results give. Each is a file in kinds/, and is listed in kinds.c;
 * kinds/change.c is a short one to copy. Any .gp file in scripts/gnuplot is built into the program.
 */

struct plot_kind {
	const char *name;
	const char *title;
	const char *script;
	size_t max_cells; /* rows times sides */
	/*
	 * How much it draws unless --top is given: lines, or else rows with a panel each. 0 is all.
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
	plot_count_changes, plot_count_trend, plot_calls, plot_shared;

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

/* The rows of a history against time, with their steps. */

/* As plot_chart(). */
int history_chart(struct chart *chart, const struct history_view *view, struct error *err);
/* For a page. One that cannot be drawn gives a note and a warning. history may be NULL. */
void add_pictures(struct blocks *blocks, const struct view *view,
		  const struct history_view *history);

/* Overhead against calls per second. */
void prediction_chart(struct chart *chart, const struct prediction *prediction);

/* Drawing a chart with gnuplot. */

/*
 * Finds out before any long work whether chart_save() could write there: the extension is known
 * and the path is writable. NULL stands for text on stdout.
 */
int chart_check_path(const char *path, struct error *err);
/* Fails, saying what to install, if the path needs gnuplot and there is none. */
int chart_check_gnuplot(const char *path, struct error *err);

/*
 * Writes .svg, .png, .pdf or .txt, or with NULL text to stdout. Two more need no gnuplot: .dat is
 * the data for the chart's script, and .gp is data and script in one file.
 */
int chart_save(const struct chart *chart, const char *path, struct error *err);
/* The picture as "svg", "png", "pdf" or "txt", in a new string; NULL on failure. */
char *chart_draw(const struct chart *chart, const char *medium, size_t *length, struct error *err);
