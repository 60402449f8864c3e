/* What a picture says of the rows and sides of a view. */
#pragma once

#include "plot/chart.h"
#include "report/view.h"
#include "result/result.h"
#include "util/json.h"

/* NAN where there is none. */
struct estimate view_time_ns(const struct row *cell);
/* New strings: "syscall/open x4 (with close)", and "skipped: why" for a cell with no time. */
char *view_row_name(const struct view *view, const struct view_row *row);
char *view_absence(const struct row *cell);
/* Adds the cell to an index for caption_rows(). If why is NULL, the cell has no time. */
void view_omit(json_t *omitted, const struct view *view, const struct view_row *row, size_t side,
	       const char *why);

/* Makes side i series i + 1 of the legend, if there are several. */
void view_add_legend(const struct view *view, struct chart *chart);
void view_add_caption(const struct view *view, struct chart *chart);
/* What the whiskers mean, if there are any: those of times, and those of changes. */
void view_say_intervals(const struct view *view, struct chart *chart);
void view_say_tallies(const struct view *view, struct chart *chart);
void view_say_verdicts(const struct view *view, struct chart *chart);

/* The words that keep a picture honest once it has left its result file. */

/* The conditions, once where the results agree, and the notices. labels names each result. */
void caption_results(struct chart *chart, const struct result *const *results,
		     const struct words *labels, const struct notices *notices);

/* Takes an index of row names by sentence, and adds "PREFIXa and b: sentence". */
void caption_rows(struct chart *chart, const char *prefix, json_t *names_by_text);
