/* The metrics that are compared beside the main one. */
#include "analysis/metrics/shared.h"
#include "report/comparison/comparison.h"
#include "report/result/sections.h"

#include <math.h>

static void cell_metric(struct table *table, const struct change *change)
{
	table_text(table, change->metric->title);
}

void add_others(struct blocks *blocks, const struct view *view, size_t side)
{
	struct change_table table = { 0 };

	change_column(&table, "metric", 0, cell_metric);
	value_column(&table, view->comparison, 0, 0);
	value_column(&table, view->comparison, side, 0);
	change_column(&table, "change", COLUMN_RIGHT, cell_change);
	change_column(&table, "95% interval", COLUMN_RIGHT | COLUMN_OPTIONAL | COLUMN_BELOW,
		      cell_interval);
	change_column(&table, "verdict", 0, cell_verdict);
	for (size_t i = 0; i < view->nr_rows; i++) {
		const struct change *change = view_change(view, i, side);

		/* Most rows share no line on either side. */
		if (change_of_shared(change) &&
		    change->others->before + change->others->after == 0 &&
		    change_is_settled(change->others))
			continue;
		if (change->nr_others)
			table_heading(&table.table, change->title);
		for (size_t j = 0; j < change->nr_others; j++)
			change_row(&table, &change->others[j], true);
	}
	add_table_if_any(blocks, change_table_finish(&table), true);
}

void others_notes(struct words *notes, const struct view *view)
{
	const struct comparison *comparison = view->comparison;
	AUTO_LISTING baseline = whole_listing(comparison->results[0]);
	const size_t nr_all = comparison->nr_others;
	bool latency = false, counters = false, bounded = false, too_few = false;

	for (size_t i = 0; i < view->others.count; i++) {
		const struct change *change = view->others.at[i];
		const bool has_interval =
			!isnan(change->ratio.low) || !isnan(change->difference.low);

		latency |= change->metric->kind == METRIC_PERCENTILE;
		counters |= change->metric->kind == METRIC_COUNTER;
		bounded |= has_interval;
		too_few |= !has_interval && !change->obstacle;
	}
	/* Cycles alone are asked for without --counters too. */
	for (size_t i = 0; i < baseline.count; i++)
		counters |= json_object_size(baseline.rows[i]->counters_missing) > 1;
	if (latency)
		words_add(notes,
			  "Percentiles are of single operations, the timer's cost included.");
	if (counters)
		counters_section.notes(notes, &baseline);
	if (bounded)
		words_add(notes,
			  "The metrics' intervals hold together at 95%%, apart from the times'.");
	if (too_few)
		words_add(notes, "Intervals for these %zu metrics take at least %zu %ss.", nr_all,
			  pairs_needed(nr_all), sampling_name(comparison->sampling));
}
