/* The tables of rows.gp: named rows beside one axis, each with one line or several. */
#pragma once

#include "report/plot/axis.h"

/* Set the chart and the axis. At the end, call axis_finish() on the axis. */
struct rows {
	struct chart *chart;
	struct axis axis;
	size_t row, place; /* of the current line, from 1 */
};

void rows_add(struct rows *rows, const char *name);
/* Starts a line of the row. The note follows it; a remark says why it has no mark. NULL is none. */
void rows_line(struct rows *rows, const char *note, const char *remark);
/* Puts a dot or a bar on the line. */
void rows_mark(struct rows *rows, size_t series, struct estimate value);
