#include "plot/plot.h"

#include "analysis/units.h"
#include "plot/labels.h"
#include "plot/panel.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>
#include <time.h>

#define PAGE_PANELS 12
#define MOST_PANELS 400
#define MOST_POINTS 400
#define MOST_DOTS 60
#define MOST_TICKS 6
/* As a share of the axis: a step's label would run into the next step. */
#define LABEL_ROOM 0.15

enum {
	SERIES_RUNS = 1,
	SERIES_LEVELS
};

struct canvas {
	struct chart *chart;
	const struct history *history;
	bool by_date; /* or else runs are evenly spaced */
	bool by_release;
};

static const char *release_of(const struct history_run *run)
{
	return json_text_at(run->head->host, "kernel.release") ?: "unknown";
}

/* Within its own series. */
static bool starts_release(const struct history *history, size_t run)
{
	const struct history_run *own = &history->runs[run], *before = own;

	if (!own->place)
		return true;
	while ((--before)->series != own->series)
		;
	return !text_is(release_of(before), release_of(own));
}

static double place_of(const struct canvas *canvas, size_t run)
{
	const struct history_run *runs = canvas->history->runs;

	return canvas->by_date ? runs[run].started_s - runs->started_s : (double)run;
}

static double width_of(const struct canvas *canvas)
{
	return place_of(canvas, canvas->history->nr_runs - 1);
}

/* On round times of the clock, in UTC. */
static void tick_dates(const struct canvas *canvas, struct axis *axis)
{
	static const long strides_s[] = { 1, 10, 60, 300, 900, 3600, 21600, 86400 };
	const long first_s = lround(canvas->history->runs->started_s);
	const long span_s = lround(width_of(canvas));
	size_t nth = 0;

	while (nth + 1 < ARRAY_SIZE(strides_s) && strides_s[nth] * MOST_TICKS < span_s)
		nth++;

	const long unit_s = strides_s[nth];
	const long stride_s = unit_s * (span_s / (unit_s * MOST_TICKS) + 1);

	for (time_t at = (first_s + unit_s - 1) / unit_s * unit_s; at <= first_s + span_s;
	     at += stride_s) {
		char label[64];

		strftime(label, sizeof(label),
			 !(at % 86400)	? "%F"
			 : unit_s >= 60 ? "%R"
					: "%T",
			 gmtime(&at));
		axis_tick(axis, (double)(at - first_s), label);
	}
}

static void tick_runs(const struct canvas *canvas, struct axis *axis, size_t series)
{
	const struct history *history = canvas->history;
	const size_t stride = history->nr_runs / (canvas->by_release ? 4 * MOST_TICKS : MOST_TICKS);

	for (size_t i = 0; i < history->nr_runs; i++) {
		if (history->runs[i].series != series ||
		    (canvas->by_release && !starts_release(history, i)))
			continue;
		axis_tick_tail(axis, (double)i,
			       canvas->by_release ? release_of(&history->runs[i])
						  : run_file_name(&history->runs[i]));
		i += stride;
	}
}

static size_t runs_per_point(const struct history *history)
{
	return (history->nr_runs - 1) / MOST_POINTS + 1;
}

static void draw_runs(const struct canvas *canvas, struct panel *panel, const struct track *track)
{
	const size_t stride = runs_per_point(canvas->history);
	AUTO_FREE double *values = xcalloc(stride, sizeof(*values));

	panel_curve(panel, SERIES_RUNS, NULL);
	for (size_t i = 0; i < track->nr_points; i += stride) {
		const size_t length = MIN(stride, track->nr_points - i);
		size_t count = 0;

		for (const struct point *at = &track->points[i]; at < &track->points[i + length];
		     at++)
			if (!isnan(at->figure.value) && !at->disturbed)
				values[count++] = at->figure.value;

		const double value = median(values, count);

		panel_point(panel, place_of(canvas, track->points[i + length / 2].run),
			    (struct estimate){ value, NAN, NAN });
		axis_cover_around(&panel->y, value);
	}
}

static void draw_level(const struct canvas *canvas, struct panel *panel, size_t from, size_t to,
		       double level)
{
	panel_curve(panel, SERIES_LEVELS, NULL);
	panel->no_dots = true;
	panel_point(panel, place_of(canvas, from), (struct estimate){ level, NAN, NAN });
	panel_point(panel, place_of(canvas, to), (struct estimate){ level, NAN, NAN });
}

static void draw_steps(const struct canvas *canvas, struct panel *panel,
		       const struct step *const *steps, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const struct step *step = steps[i];
		const double x = place_of(canvas, step->run);
		const bool has_room = i + 1 == count || place_of(canvas, steps[i + 1]->run) - x >=
								LABEL_ROOM * width_of(canvas);

		if (step->event) {
			panel_guide(panel, x, NAN, x, NAN, "");
			continue;
		}
		draw_level(canvas, panel, step->first, step->run, step->before);
		draw_level(canvas, panel, step->run, step->last, step->after);
		panel_guide(panel, x, NAN, x, NAN,
			    has_room ? change_text(step->ratio.value).text : "");
	}
}

static char *panel_title(const struct canvas *canvas, const struct track *track,
			 const struct step *const *steps, size_t count)
{
	struct words parts = { 0 }, sizes = { 0 };

	for (size_t i = 0; i < count; i++) {
		const struct step *step = steps[i];
		AUTO_FREE char *size = step->event
					       ? xasprintf("%+.3g %s", step->after - step->before,
							   step->event->several)
					       : xstrdup(change_text(step->ratio.value).text);

		words_add(&sizes, canvas->by_release ? "%s in %s" : "%s", size,
			  release_of(&canvas->history->runs[step->run]));
	}
	words_give(&parts, track_title(track));
	if (count)
		words_give(&parts, words_take(&sizes, ", "));
	else if (track->points[track->nr_points - 1].status != ROW_MEASURED)
		words_add(&parts, "%s",
			  row_status_name(track->points[track->nr_points - 1].status));
	else
		words_add(&parts, track->drifts	  ? "drift"
				  : track->judged ? "no step"
						  : "too few runs");
	return words_take(&parts, ": ");
}

static void add_panel(const struct canvas *canvas, const struct history_view *alone)
{
	const struct history *history = canvas->history;
	size_t count;
	AUTO_FREE const struct step **steps = history_view_steps(alone, &count);
	AUTO_FREE char *title = panel_title(canvas, *alone->tracks, steps, count);
	struct panel panel = {
		.chart = canvas->chart,
		.x = { .title = canvas->by_release ? "kernel release"
				: canvas->by_date  ? "UTC"
						   : "",
		       .scale = AXIS_LINEAR },
		.y = { .title = rules_of(history->metric)->quantity,
		       .unit = history->metric->kind == METRIC_TIME ? AXIS_NS : AXIS_NUMBER,
		       .scale = AXIS_LINEAR },
		.no_dots = history->nr_runs > MOST_DOTS,
	};

	if (canvas->by_date)
		tick_dates(canvas, &panel.x);
	else
		tick_runs(canvas, &panel.x, history->runs[alone->tracks[0]->points->run].series);
	axis_cover(&panel.x, 0);
	axis_cover(&panel.x, width_of(canvas));
	draw_runs(canvas, &panel, *alone->tracks);
	draw_steps(canvas, &panel, steps, count);
	panel_finish(&panel, title);
}

static void add_words(struct chart *chart, const struct history_view *view, size_t nr_panels)
{
	const struct history *history = view->history;
	const struct history_run *last = &history->runs[history->nr_runs - 1];
	AUTO_FREE char *label = xstrdup("the last run");
	AUTO_NOTICES notices = { 0 };
	AUTO_WORDS tally = { 0 };

	chart_say(chart, CHART_TITLE, "Trend");
	history_tally(&tally, history);
	for (size_t i = 0; i < tally.count; i++)
		chart_say(chart, CHART_SUBTITLE, "%s", tally.at[i]);
	chart_say(
		chart, CHART_SUBTITLE,
		"A dashed line marks the first run after a step. The axes need not start at zero.");
	if (runs_per_point(history) > 1)
		chart_say(chart, CHART_SUBTITLE, "Each point is the median of %zu runs.",
			  runs_per_point(history));
	if (nr_panels < history->nr_tracks)
		chart_say(chart, CHART_SUBTITLE, LEFT_OUT "%s", history->nr_tracks - nr_panels,
			  history->nr_tracks,
			  nr_panels < view->nr_tracks
				  ? " What stepped comes first; --top N draws more."
				  : "");
	if (nr_panels)
		chart_series(chart, "runs");
	if (nr_panels && history->nr_steps)
		chart_series(chart, "levels beside a step");
	history_notices(&notices, view);
	chart_say(chart, CHART_CAPTION, "The last run, %.200s:", run_file_name(last));
	caption_results(chart, &last->head, &(struct words){ &label, 1 }, &notices);
}

int history_chart(struct chart *chart, const struct history_view *view, struct error *err)
{
	const struct history *history = view->history;
	const size_t count = view->uncut ? view->nr_tracks : MIN(view->nr_tracks, PAGE_PANELS);
	struct canvas canvas = { chart, history, .by_release = view->axis == HISTORY_BY_RELEASE };

	if (!history->nr_tracks)
		return error_set(err, "there are no rows to plot");
	if (count > MOST_PANELS)
		return error_set(
			err, "a trend plot is limited to %d rows, not %zu; pick rows with --only",
			MOST_PANELS, count);
	for (size_t i = 1; view->axis == HISTORY_BY_EITHER && i < history->nr_runs; i++)
		canvas.by_release |= history->runs[i].place && starts_release(history, i);
	canvas.by_date = !canvas.by_release &&
			 history->runs[history->nr_runs - 1].started_s > history->runs->started_s;
	chart->script = "curves.gp";
	add_words(chart, view, count);
	if (!count)
		plot_nothing(chart);
	for (size_t i = 0; i < count; i++)
		add_panel(&canvas,
			  &(struct history_view){ history, &view->tracks[i], .nr_tracks = 1 });
	return 0;
}
