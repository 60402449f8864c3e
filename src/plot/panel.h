/* The tables of curves.gp, one panel at a time. */
#pragma once

#include "plot/axis.h"

/* Set the chart and the axes, add curves, and call panel_finish() before starting another. */
struct panel {
	struct chart *chart;
	struct axis x, y;
	bool no_dots;
	size_t series;
	bool joins; /* the next point to the last */
};

/* Starts a curve. A name puts it in this panel's own legend; NULL leaves it to the chart's. */
void panel_curve(struct panel *panel, size_t series, const char *name);
/* Points go from left to right. One that is NAN leaves a gap in the curve. */
void panel_point(struct panel *panel, double x, struct estimate y);
/* A dashed line across part of the panel, or with y0 and y1 NAN from bottom to top, labelled. */
void panel_guide(struct panel *panel, double x0, double y0, double x1, double y1,
		 const char *label);
void panel_finish(struct panel *panel, const char *title);
