#include "plot/axis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The largest value over the smallest, from which a linear axis hides the small ones. */
#define WIDE 12
#define WIDE_RATIO 3
/* Room beyond the first and last of the caller's own ticks, as a share of the range. */
#define PADDING 0.04
#define MIN_REACH 0.03
#define MAX_TICK_BYTES 28

void axis_cover(struct axis *axis, double value)
{
	if (!isfinite(value))
		return;
	axis->min = axis->covers ? fmin(axis->min, value) : value;
	axis->max = axis->covers ? fmax(axis->max, value) : value;
	axis->covers = true;
	if (value > 0 && (axis->min_positive == 0 || value < axis->min_positive))
		axis->min_positive = value;
}

void axis_cover_around(struct axis *axis, double value)
{
	axis_cover(axis, value * (1 - MIN_REACH));
	axis_cover(axis, value * (1 + MIN_REACH));
}

void axis_cover_estimate(struct axis *axis, struct estimate estimate)
{
	if (fabs(estimate.value) > 0 &&
	    (axis->min_size == 0 || fabs(estimate.value) < axis->min_size))
		axis->min_size = fabs(estimate.value);
	axis_cover(axis, estimate.value);
	axis_cover(axis, estimate.low);
	axis_cover(axis, estimate.high);
}

static char *with_prefix(double value, const char *const units[4])
{
	size_t unit = 0;

	for (; unit < 3 && fabs(value) >= 999.9999; unit++)
		value /= 1000;
	return xasprintf("%.6g%s", value, units[unit]);
}

static char *size_label(double bytes)
{
	static const char *const units[] = { "", "K", "M", "G" };
	size_t unit = 0;

	for (; unit < 3 && fmod(bytes, 1024) == 0; unit++)
		bytes /= 1024;
	return xasprintf("%.10g%s", bytes, units[unit]);
}

static char *label_for(const struct axis *axis, double value)
{
	static const char *const numbers[] = { "", "k", "M", "G" };
	static const char *const times[] = { " ns", " us", " ms", " s" };

	if (value == 0 && axis->unit != AXIS_RATIO)
		return xstrdup("0");
	switch (axis->unit) {
	case AXIS_NS:
		return with_prefix(value, times);
	case AXIS_BYTES:
		return size_label(value);
	case AXIS_FRACTION:
		return xasprintf("%.5g%%", 100 * value);
	case AXIS_RATIO:
		if (axis->scale == AXIS_LOG)
			return xasprintf("%.5gx", value);
		return fabs(value - 1) < 1e-9 ? xstrdup("0")
					      : xasprintf("%+.5g%%", 100 * (value - 1));
	default:
		return fabs(value) < 1e4 ? xasprintf("%.5g", value) : with_prefix(value, numbers);
	}
}

void axis_tick(struct axis *axis, double at, const char *label)
{
	for (size_t i = 0; i < axis->nr_ticks; i++)
		if (axis->ticks[i].at == at)
			return;
	*PUSH(axis->ticks, axis->nr_ticks) =
		(struct axis_tick){ at, label ? xstrdup(label) : label_for(axis, at) };
	axis_cover(axis, at);
}

void axis_tick_tail(struct axis *axis, double at, const char *label)
{
	const size_t length = strlen(label);
	const char *tail = length > MAX_TICK_BYTES ? label + length - MAX_TICK_BYTES + 3 : label;

	while ((*tail & 0xc0) == 0x80)
		tail++;

	AUTO_FREE char *text = xasprintf("%s%s", tail == label ? "" : "...", tail);

	axis_tick(axis, at, text);
}

/* The nth of ..., 0.5, 1, 2, 5, 10, ..., where 1 is the 0th. */
static double round_number(int nth)
{
	static const double steps[] = { 1, 2, 5 };
	const int decade = (int)floor(nth / 3.0);

	return steps[nth - 3 * decade] * pow(10, decade);
}

/* The place of the last round number that does not exceed the value, which is above 0. */
static int round_below(double value)
{
	int nth = 3 * (int)floor(log10(value)) + 3;

	while (round_number(nth) > value * (1 + 1e-9))
		nth--;
	return nth;
}

static void add_linear_ticks(struct axis *axis)
{
	const double origin = axis->unit == AXIS_RATIO;

	if (axis->max - axis->min <= 1e-6 * fabs(axis->max))
		axis_cover(axis, axis->max == 0 ? 1 : axis->max + 0.01 * fabs(axis->max));

	const double step = round_number(round_below((axis->max - axis->min) / 6) + 1);
	const long first = lround(floor((axis->min - origin) / step + 1e-9));
	const long last = lround(ceil((axis->max - origin) / step - 1e-9));

	for (long i = first; i <= last; i++)
		axis_tick(axis, origin + (double)i * step, NULL);
}

static void add_log_ticks(struct axis *axis)
{
	const int first = round_below(axis->min_positive / 1.02);
	const int last = round_below(axis->max * 1.02) + 1;

	for (int nth = first; nth <= last; nth++) {
		axis_cover(axis, round_number(nth));
		if (last - first <= 6 || nth % 3 == 0)
			axis_tick(axis, round_number(nth), NULL);
	}
}

static double reach(const struct axis *axis)
{
	return fmax(axis->max, -axis->min);
}

/* Returns the size below which the axis is nearly linear. */
static double add_signed_log_ticks(struct axis *axis)
{
	const double low = axis->min, high = axis->max;
	const int first = (int)floor(log10(fmax(axis->min_size, reach(axis) / 1e3)));

	axis_tick(axis, 0, NULL);
	for (int decade = first; decade == first || pow(10, decade - 1) < high; decade++)
		axis_tick(axis, pow(10, decade), NULL);
	for (int decade = first; low < 0 && (decade == first || pow(10, decade - 1) < -low);
	     decade++)
		axis_tick(axis, -pow(10, decade), NULL);
	return pow(10, first) / 4;
}

static void choose_scale(struct axis *axis)
{
	const bool is_ratio = axis->unit == AXIS_RATIO;

	if (axis->min == 0 && axis->max == 0)
		axis_cover(axis, 1);
	if (axis->scale == AXIS_LOG_IF_WIDE &&
	    axis->max >= (is_ratio ? WIDE_RATIO : WIDE) * axis->min_positive)
		axis->scale = AXIS_LOG;
	else if (axis->scale == AXIS_LOG_IF_WIDE)
		axis->scale = is_ratio || axis->nr_ticks ? AXIS_LINEAR : AXIS_FROM_ZERO;
	if (axis->scale == AXIS_LOG && (axis->min < 0 || axis->min_positive == 0))
		axis->scale = AXIS_LINEAR;
	if (axis->scale == AXIS_SIGNED_LOG &&
	    (axis->min_size == 0 || reach(axis) <= WIDE * axis->min_size))
		axis->scale = AXIS_FROM_ZERO;
	if (axis->scale == AXIS_FROM_ZERO)
		axis_cover(axis, 0);
}

static void pad(struct axis *axis)
{
	if (axis->scale == AXIS_LOG) {
		const double factor = fmax(pow(axis->max / axis->min, PADDING), 1.05);

		axis->min /= factor;
		axis->max *= factor;
		return;
	}

	const double room = axis->max > axis->min ? PADDING * (axis->max - axis->min) : 1;

	axis->min -= axis->scale == AXIS_FROM_ZERO && axis->min == 0 ? 0 : room;
	axis->max += room;
}

static int by_place(const void *a, const void *b)
{
	const struct axis_tick *left = a, *right = b;

	return (left->at > right->at) - (left->at < right->at);
}

/* Zero has no place on a logarithmic axis; returns the size that stands in for it, or NAN. */
static double settle(struct axis *axis)
{
	/* With nothing measured there is no scale to show. */
	if (!axis->covers)
		axis_tick(axis, 1, "");

	const bool own_ticks = axis->nr_ticks > 0;
	double zero_at = NAN;

	choose_scale(axis);
	if (axis->scale == AXIS_SIGNED_LOG)
		zero_at = add_signed_log_ticks(axis);
	else if (!own_ticks)
		(axis->scale == AXIS_LOG ? add_log_ticks : add_linear_ticks)(axis);
	if (axis->scale == AXIS_LOG && axis->min == 0) {
		axis_tick(axis, 0, NULL);
		zero_at = axis->min_positive / fmax(pow(axis->max / axis->min_positive, 0.2), 2);
		axis->min = zero_at;
	}
	if (own_ticks)
		pad(axis);
	qsort(axis->ticks, axis->nr_ticks, sizeof(*axis->ticks), by_place);
	return zero_at;
}

size_t axis_finish(struct axis *axis, struct chart *chart)
{
	const double zero_at = settle(axis);
	const bool is_log = axis->scale == AXIS_LOG || axis->scale == AXIS_SIGNED_LOG;
	const size_t first_tick = chart_count(chart, "ticks") + 1;
	AUTO_FREE char *title = xasprintf("%s%s", axis->title, is_log ? " (log scale)" : "");

	for (size_t i = 0; i < axis->nr_ticks; i++) {
		CHART_ADD(chart, "ticks", FIELD_NUMBER("at", axis->ticks[i].at),
			  FIELD_TEXT("label", axis->ticks[i].label));
		free(axis->ticks[i].label);
	}
	free(axis->ticks);

	return CHART_ADD(chart, "axes", FIELD_TEXT("title", title), FIELD_NUMBER("min", axis->min),
			 FIELD_NUMBER("max", axis->max),
			 FIELD_NUMBER("log", axis->scale == AXIS_SIGNED_LOG ? 2 : is_log),
			 FIELD_NUMBER("zero_at", zero_at), FIELD_NUMBER("first_tick", first_tick),
			 FIELD_NUMBER("last_tick", first_tick + axis->nr_ticks - 1));
}
