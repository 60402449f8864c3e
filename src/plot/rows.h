/* The tables of rows.gp: named rows beside one axis, each with one line or several. */
#pragma once

#include "plot/axis.h"

/* Set the chart and the axis. At the end, call axis_finish() on the axis. */
struct rows {
	struct chart *chart;
	struct axis axis;
	size_t row, place, column; /* of the last note, from 1 */
};

void rows_add(struct rows *rows, const char *name);
/* Starts a line of the row, with the first of at most four notes to the right of the axis. */
void rows_line(struct rows *rows, const char *note);
void rows_note(struct rows *rows, const char *note);
/* A note that a terminal has no room for. */
void rows_detail(struct rows *rows, const char *note);
/* A whole line that says why it has nothing to draw. */
void rows_remark(struct rows *rows, const char *remark);
/* Puts a dot or a bar on the line. */
void rows_mark(struct rows *rows, size_t series, struct estimate value);
