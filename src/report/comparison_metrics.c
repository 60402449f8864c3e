/* The percentiles and counters of a comparison. */
#include "report/comparison.h"
#include "report/parts.h"
#include "report/section.h"
#include "report/units.h"

#include <math.h>
#include <stdlib.h>

struct figure metric_text(const struct metric *metric, double value)
{
	return metric->kind == METRIC_COUNTER ? per_op_text(value) : time_brief_text(value);
}

struct figures metric_change_figures(const struct change *change)
{
	return isnan(change->ratio.value) ? per_op_change_figures(change->difference)
					  : change_figures(change->ratio);
}

void metrics_table(struct table *table, const struct comparison *comparison, size_t side)
{
	const struct row *last = NULL;

	*table = (struct table){ 0 };
	table_column(table, "metric", NULL, 0);
	table_side_column(table, comparison, 0, 0);
	table_side_column(table, comparison, side, 0);
	table_column(table, "change", NULL, COLUMN_RIGHT);
	table_column(table, "95% interval", NULL, COLUMN_RIGHT | COLUMN_OPTIONAL | COLUMN_BELOW);
	table_column(table, "verdict", NULL, 0);
	for (size_t i = 0; i < comparison->nr_others; i++) {
		const struct change *change = &comparison->others[i];
		const struct figures moved = metric_change_figures(change);

		if (change->side != side)
			continue;
		if (change->row != last) {
			char *title = row_title(change->name, change->tasks);

			table_row(table)->gap_before = true;
			table_cell(table, "%s:", title);
			free(title);
		}
		last = change->row;
		table_row(table);
		table_text(table, change->metric->title);
		table_text(table, metric_text(change->metric, change->before).text);
		table_text(table, metric_text(change->metric, change->after).text);
		table_text(table, moved.value.text);
		table_text(table, moved.interval.text);
		table_text(table, verdict_name(change->verdict));
		if (change->obstacle == OBSTACLE_FEW_OPERATIONS)
			table_detail(table, "%s", change->reason);
	}
}

void metrics_notes(struct words *notes, const struct comparison *comparison)
{
	const struct result *baseline = comparison->results[0];
	const size_t nr_all = (comparison->whole ?: comparison)->nr_others;
	bool latency = false, counters = false, bounded = false, too_few = false;

	for (size_t i = 0; i < comparison->nr_others; i++) {
		const struct change *change = &comparison->others[i];
		const bool has_interval =
			!isnan(change->ratio.low) || !isnan(change->difference.low);

		latency |= change->metric->kind == METRIC_PERCENTILE;
		counters |= change->metric->kind == METRIC_COUNTER;
		bounded |= has_interval;
		too_few |= !has_interval && !change->obstacle;
	}
	/* Cycles alone are asked for without --counters too. */
	for (size_t i = 0; i < baseline->nr_rows; i++)
		counters |= json_object_size(baseline->rows[i].counters_missing) > 1;
	if (latency)
		words_add(notes,
			  "Percentiles are of single operations, the timer's cost included.");
	if (counters)
		counters_section.notes(notes, baseline);
	if (bounded)
		words_add(notes,
			  "The metrics' intervals hold together at 95%%, apart from the times'.");
	if (too_few)
		words_add(notes, "Intervals for these %zu metrics take at least %zu %ss.", nr_all,
			  pairs_needed(nr_all), sampling_name(comparison->sampling));
}
