#include "analysis/units.h"
#include "plot/labels.h"
#include "plot/panel.h"
#include "plot/plot.h"

#include <stdlib.h>

#define STEPS 40

/* The line for a bare entry ends where a program would do nothing else. */
static void add_entry_line(struct panel *panel, const struct price *entry, double from, double to)
{
	panel->no_dots = true;
	panel_curve(panel, chart_series(panel->chart, "if every call were a bare entry"), NULL);
	for (int step = 0; step <= STEPS; step++) {
		const double per_s = from * pow(to / from, (double)step / STEPS);

		panel_point(panel, per_s,
			    (struct estimate){ per_s * entry->change_ns.value / 1e9, NAN, NAN });
	}
}

static void add_caption(struct chart *chart, const struct prediction *prediction)
{
	const struct prices *prices = prediction->prices;
	const struct result *const results[] = { prices->a, prices->b };
	AUTO_WORDS labels = { 0 };

	words_add(&labels, "%s", prices->a_label);
	words_add(&labels, "%s", prices->b_label);
	caption_results(chart, results, &labels, &prediction->notices);
}

void prediction_chart(struct chart *chart, const struct prediction *prediction)
{
	const struct prices *prices = prediction->prices;
	const struct estimate overhead =
		estimate_times(prediction->extra_s, 1 / prediction->activity->elapsed_s);
	const double per_s =
		fmax(prediction->calls / prediction->activity->elapsed_s / prediction->cpus, 1);
	/* A gain, or an interval that reaches zero, has no place on a logarithmic axis. */
	const bool positive =
		prices->entry->change_ns.value > 0 && fmin(overhead.low, overhead.value) > 0;
	struct panel panel = {
		.chart = chart,
		.x = { .title = "system calls per second and CPU",
		       .unit = AXIS_NUMBER,
		       .scale = AXIS_LOG },
		.y = { .title = "extra time",
		       .unit = AXIS_FRACTION,
		       .scale = positive ? AXIS_LOG : AXIS_FROM_ZERO },
	};

	chart->script = "curves.gp";
	chart_say(chart, CHART_TITLE, "Predicted overhead of %s over %s", prices->b_label,
		  prices->a_label);
	chart_say(chart, CHART_SUBTITLE,
		  "A bare entry costs %s. Cache and TLB effects come on top.",
		  time_change_text(prices->entry->change_ns.value).text);
	add_entry_line(&panel, prices->entry, fmin(1e3, per_s),
		       fmax(1e9 / prices->entry->row->ns_per_op, per_s));

	AUTO_FREE char *name = xasprintf("%s: %.50s", change_text(prediction->ratio.value).text,
					 prediction->activity->subject);

	panel.no_dots = false;
	panel_curve(&panel, chart_series(chart, name), NULL);
	panel_point(&panel, per_s, overhead);
	panel_finish(&panel, "Overhead against call rate");
	add_caption(chart, prediction);
}
