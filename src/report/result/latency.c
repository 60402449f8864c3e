#include "analysis/units.h"
#include "report/result/sections.h"
#include "result/metrics.h"

#include <math.h>

static bool applies(const struct row *row)
{
	return row_latency_samples(row) > 0;
}

static void add_columns(struct table *table)
{
	for_each_metric(metric, METRIC_PERCENTILE)
		table_column(table, metric->title, metric->key, COLUMN_RIGHT);
	table_column(table, "max", "max_ns", COLUMN_RIGHT);
	table_column(table, "timer", "timer_ns", COLUMN_RIGHT);
}

static void add_ns(struct table *table, double ns)
{
	table_number(table, ns, isnan(ns) ? "-" : time_brief_text(ns).text);
}

static void add_cells(struct table *table, const struct listing *listing, const struct row *row)
{
	(void)listing;
	for_each_metric(metric, METRIC_PERCENTILE)
		add_ns(table, row->latency ? metric_of_row(metric, row) : NAN);
	add_ns(table, json_number_at(row->latency, "max_ns"));
	add_ns(table, json_number_at(row->latency, "timer_ns"));
}

static void write_notes(struct words *notes, const struct listing *listing)
{
	const struct metric *highest = &metrics[AT_P999];
	bool any = false, too_few = false;

	for (size_t i = 0; i < listing->count; i++) {
		if (applies(listing->rows[i])) {
			any = true;
			too_few |= isnan(metric_of_row(highest, listing->rows[i]));
		}
	}
	if (any)
		words_add(
			notes,
			"Latency of single operations. Each figure includes the "
			"timer's own cost, which is shown beside it. p50 can differ from time/op, "
			"which is the mean of operations that run back to back.");
	if (too_few)
		words_add(notes, "A dash means too few operations for that percentile.");
}

const struct section latency_section = { applies, add_columns, add_cells, write_notes, NULL };
