/* How long single operations took: where most lie, and beside it the tail. */
#include "analysis/units.h"
#include "plot/panel.h"
#include "plot/plot.h"
#include "result/metrics.h"

#include <math.h>
#include <stdlib.h>

#define NR_BINS 48
#define BULK (&metrics[AT_P99])
/* Up to this ratio of its ends, a histogram has a linear axis. */
#define NARROW 5
/* A logarithmic axis has no place for a bucket that starts at zero. */
#define FLOOR_NS 0.1
/* Points of the tail that are closer than this to the last one would not show. */
#define MIN_STEP 1.05

static bool has_latency(const struct row *cell)
{
	return row_has_time(cell) && row_latency_samples(cell) > 0;
}

static bool suits(const struct view *view)
{
	for (size_t i = 0; i < view->nr_rows; i++)
		for (size_t side = 0; side < view->sides->count; side++)
			if (has_latency(view_cell(view, &view->rows[i], side)))
				return true;
	return false;
}

static size_t nr_buckets(const struct row *cell)
{
	return json_array_size(json_at(cell->latency, "histogram"));
}

static struct bucket bucket_of(const struct row *cell, size_t index)
{
	struct bucket bucket = latency_bucket_at(json_at(cell->latency, "histogram"), index);

	bucket.from_ns = fmax(bucket.from_ns, FLOOR_NS);
	bucket.to_ns = fmax(bucket.to_ns, bucket.from_ns * (1 + 1e-6));
	return bucket;
}

static double max_ns(const struct row *cell)
{
	return fmax(fmin(json_number_at(cell->latency, "max_ns"),
			 bucket_of(cell, nr_buckets(cell) - 1).to_ns),
		    FLOOR_NS);
}

static void add_point(struct panel *panel, double ns, double share)
{
	panel_point(panel, ns, (struct estimate){ share, NAN, NAN });
}

static double samples_between(const struct row *cell, double from_ns, double to_ns)
{
	double samples = 0;

	for (size_t i = 0; i < nr_buckets(cell); i++) {
		const struct bucket at = bucket_of(cell, i);
		const double overlap_ns = fmin(to_ns, at.to_ns) - fmax(from_ns, at.from_ns);

		samples += at.count * fmax(overlap_ns, 0) / (at.to_ns - at.from_ns);
	}
	return samples;
}

/* The recorded buckets differ in width, which would show as teeth, so they are binned anew. */
static void add_histogram(struct panel *panel, const struct row *cell, double from_ns, double to_ns)
{
	const double samples = row_latency_samples(cell);
	double right_ns = from_ns;

	panel->x.scale = to_ns > NARROW * from_ns ? AXIS_LOG : AXIS_LINEAR;
	add_point(panel, from_ns, 0);
	for (int bin = 1; bin <= NR_BINS; bin++) {
		const double left_ns = right_ns, along = (double)bin / NR_BINS;

		right_ns = panel->x.scale == AXIS_LOG ? from_ns * pow(to_ns / from_ns, along)
						      : from_ns + (to_ns - from_ns) * along;

		const double share = samples_between(cell, left_ns, right_ns) / samples;

		add_point(panel, left_ns, share);
		add_point(panel, right_ns, share);
	}
}

static void add_tail(struct panel *panel, const struct row *cell)
{
	const double samples = row_latency_samples(cell), longest_ns = max_ns(cell);
	double left = samples, last_ns = 0, last_left = INFINITY;

	for (size_t i = 0; i < 2 * nr_buckets(cell); i++) {
		const struct bucket at = bucket_of(cell, i / 2);
		const double ns = i % 2 ? at.to_ns : at.from_ns;

		left -= i % 2 ? at.count : 0;
		if (left < 1 || (ns < last_ns * MIN_STEP && left * MIN_STEP > last_left))
			continue;
		add_point(panel, ns, left / samples);
		last_ns = ns;
		last_left = left;
	}
	add_point(panel, longest_ns, 1 / samples);
	for (int decade = 0; decade < 15 && pow(10, decade) <= samples; decade++)
		axis_tick(&panel->y, pow(10, -decade), NULL);
}

/* Names the curve by two percentiles, and one more time. */
static void start_curve(struct panel *panel, const struct row *cell, size_t side,
			const struct metric *first, const char *name, double ns)
{
	struct words parts = { 0 };

	for (const struct metric *at = first; at < first + 2; at++)
		if (!isnan(metric_of_row(at, cell)))
			words_add(&parts, "%s %s", at->name,
				  time_text(metric_of_row(at, cell)).text);
	if (!isnan(ns))
		words_add(&parts, "%s %s", name, time_text(ns).text);

	AUTO_FREE char *key = words_take(&parts, ", ");

	panel_curve(panel, side + 1, key);
}

static struct panel new_panel(struct chart *chart, const char *y_title, enum axis_scale y_scale)
{
	return (struct panel){
		.chart = chart,
		.x = { .title = "time of one operation", .unit = AXIS_NS, .scale = AXIS_LOG },
		.y = { .title = y_title, .unit = AXIS_FRACTION, .scale = y_scale },
		.no_dots = true,
	};
}

/* cells has an element for each side, NULL where there is no histogram. */
static void add_panels(struct chart *chart, const char *name, const struct row *const *cells,
		       size_t count)
{
	struct panel bulk = new_panel(chart, "share of operations", AXIS_FROM_ZERO);
	struct panel tail = new_panel(chart, "share that took longer", AXIS_LOG);
	double from_ns = INFINITY, to_ns = 0;

	for (size_t i = 0; i < count; i++) {
		if (cells[i]) {
			from_ns = fmin(from_ns, bucket_of(cells[i], 0).from_ns);
			to_ns = fmax(to_ns, fmin(metric_of_row(BULK, cells[i]), max_ns(cells[i])));
		}
	}
	for (size_t i = 0; i < count; i++) {
		if (cells[i]) {
			start_curve(&bulk, cells[i], i, &metrics[AT_P50], "timer",
				    json_number_at(cells[i]->latency, "timer_ns"));
			add_histogram(&bulk, cells[i], from_ns, fmax(to_ns, from_ns) * 1.1);
		}
	}
	panel_finish(&bulk, name);
	for (size_t i = 0; i < count; i++) {
		if (cells[i]) {
			start_curve(&tail, cells[i], i, &metrics[AT_P99], "max", max_ns(cells[i]));
			add_tail(&tail, cells[i]);
		}
	}

	AUTO_FREE char *title = xasprintf("%s: the tail", name);

	panel_finish(&tail, title);
}

static void draw(struct chart *chart, const struct view *view)
{
	const size_t count = view->sides->count;
	AUTO_FREE const struct row **cells = xcalloc(count, sizeof(const struct row *));
	json_t *omitted = json_object();

	view_add_legend(view, chart);
	chart_say(chart, CHART_SUBTITLE,
		  "Each time includes the timer's own. Histograms end soon after p99.");
	for (size_t i = 0; i < view->nr_rows; i++) {
		AUTO_FREE char *name = view_row_name(view, &view->rows[i]);
		bool any = false;

		for (size_t side = 0; side < count; side++) {
			const struct row *cell = view_cell(view, &view->rows[i], side);

			cells[side] = has_latency(cell) ? cell : NULL;
			any |= cells[side] != NULL;
			if (!cells[side])
				view_omit(omitted, view, &view->rows[i], side,
					  row_has_time(cell) ? "no single operations were timed"
							     : NULL);
		}
		if (any)
			add_panels(chart, name, cells, count);
	}
	caption_rows(chart, "Not drawn: ", omitted);
}

const struct plot_kind plot_latency = {
	.name = "latency",
	.title = "Latency of single operations",
	.script = "curves.gp",
	.max_cells = 500,
	.page_rows = 10,
	.suits = suits,
	.needs = "the file of a 'syscost run --latency'",
	.draw = draw,
};
