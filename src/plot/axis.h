/* An axis finds its own range and ticks from the values that it has to cover. */
#pragma once

#include "plot/chart.h"
#include "stats/stats.h"

enum axis_unit {
	AXIS_NUMBER,
	AXIS_NS,
	AXIS_BYTES,
	AXIS_FRACTION, /* 0.05 is "5%" */
	AXIS_RATIO,    /* 1.05 is "+5%", or on a logarithmic axis "1.05x" */
};

enum axis_scale {
	AXIS_FROM_ZERO, /* linear, with zero on it: the only scale for bars */
	AXIS_LINEAR,
	AXIS_LOG,
	AXIS_LOG_IF_WIDE, /* else from zero, or for a ratio around one */
	AXIS_SIGNED_LOG, /* for differences: logarithmic both ways from zero if wide, else linear */
};

struct axis_tick {
	double at;
	char *label;
};

/* Set the first three members, and leave the rest zero. */
struct axis {
	const char *title;
	enum axis_unit unit;
	enum axis_scale scale;

	bool covers;
	double min, max;
	double min_positive;
	double min_size; /* of the estimates that are not zero */
	struct axis_tick *ticks;
	size_t nr_ticks;
};

/* These ignore NAN. */
void axis_cover(struct axis *axis, double value);
void axis_cover_estimate(struct axis *axis, struct estimate estimate);
/* With a few percent to spare, so that noise does not look like a cliff. */
void axis_cover_around(struct axis *axis, double value);
/* Covers the value and puts a tick there, in place of round ones. A NULL label gives the value. */
void axis_tick(struct axis *axis, double at, const char *label);
/* Of a long label it keeps the end, where paths and versions differ. */
void axis_tick_tail(struct axis *axis, double at, const char *label);

/* Adds the axis to the chart's tables, gives its number, and frees its ticks. */
size_t axis_finish(struct axis *axis, struct chart *chart);
