/* What several tasks get done, beside what as many lone ones would. */
#include "analysis/units.h"
#include "report/result/sections.h"
#include "result/derived.h"
#include "result/metrics.h"

#include <math.h>
#include <stdlib.h>

static bool applies(const struct row *row)
{
	return row_has_time(row) && row->tasks.count > 1 && row->nr_rounds;
}

static void add_percent(struct table *table, double share)
{
	if (isnan(share))
		table_text(table, NULL);
	else
		table_cell(table, "%.0f%%", 100 * share);
}

static void add_row(struct table *table, const struct listing *listing, const struct row *row)
{
	const double efficiency = row_efficiency(listing->result, row);
	const struct estimate fairness = row_fairness(row);
	AUTO_FREE char *title = row_title(row->name, row->tasks);

	table_row(table);
	table_text(table, title);
	table_text(table, rate_text(row->ops_per_s).text);
	table_text(table, rate_text(row->ops_per_s / efficiency).text);
	add_percent(table, efficiency);
	add_percent(table, metric_of_row(&metrics[AT_IDLE], row));
	if (!isnan(fairness.low + fairness.high))
		table_cell(table, "%.0f..%.0f%%", 100 * fairness.low, 100 * fairness.high);
}

static void fill(struct table *table, const struct listing *listing)
{
	static const char *const titles[] = { "ops/s", "linear", "effic.", "idle", "tasks" };

	table_column(table, "scaling", NULL, 0);
	for (size_t i = 0; i < ARRAY_SIZE(titles); i++)
		table_column(table, titles[i], NULL, COLUMN_RIGHT | COLUMN_OPTIONAL);
	for (size_t i = 0; i < listing->count; i++)
		if (applies(listing->rows[i]))
			add_row(table, listing, listing->rows[i]);
}

static void write_notes(struct words *notes, const struct listing *listing)
{
	for (size_t i = 0; i < listing->count; i++)
		if (applies(listing->rows[i]))
			words_add_once(
				notes,
				"xN is N copies, and tN is N threads. Linear is N times what one "
				"does alone, and efficiency is ops/s over that. Idle is the share "
				"of their CPUs' time. Tasks gives the slowest and the fastest, "
				"against their mean.");
}

const struct section scaling_section = { .notes = write_notes, .table = fill };
