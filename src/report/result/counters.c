#include "analysis/units.h"
#include "report/result/sections.h"
#include "result/metrics.h"
#include "util/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Cycles alone are shown beneath the row's time. */
static bool applies(const struct row *row)
{
	AUTO_JSON *per_op = row_counters_per_op(row);
	const size_t others = json_object_size(per_op) - !!json_object_get(per_op, "cycles");

	return others > 0;
}

static void add_columns(struct table *table)
{
	for_each_metric(counter, METRIC_COUNTER)
		table_column(table, counter->title, counter->key, COLUMN_RIGHT | COLUMN_OPTIONAL);
	table_column(table, NULL, "counters_unavailable", 0);
}

static void index_missing(json_t *counters_by_reason, const struct row *row)
{
	for_each_metric(counter, METRIC_COUNTER) {
		const char *reason = json_text_at(row->counters_missing, counter->key);

		if (reason)
			index_add(counters_by_reason, reason, counter->title);
	}
}

/* Takes the index. */
static void add_missing(struct words *sentences, json_t *counters_by_reason)
{
	const char *reason;
	json_t *titles;

	json_object_foreach(counters_by_reason, reason, titles) {
		AUTO_FREE char *list = index_list(titles);

		words_add(sentences, "Counts of %s are unavailable: %s.", list, reason);
	}
	json_decref(counters_by_reason);
}

static void add_cells(struct table *table, const struct listing *listing, const struct row *row)
{
	json_t *per_op = row_counters_per_op(row), *counters_by_reason = json_object();
	struct words missing = { 0 };

	(void)listing;
	for_each_metric(counter, METRIC_COUNTER) {
		const double count = json_number_at(per_op, counter->key);

		table_number(table, count, per_op_text(count).text);
	}
	index_missing(counters_by_reason, row);
	add_missing(&missing, counters_by_reason);

	AUTO_FREE char *joined = words_take(&missing, " ");

	table_text(table, joined);
	json_decref(per_op);
}

static void write_notes(struct words *notes, const struct listing *listing)
{
	json_t *counters_by_reason = json_object();
	bool any = false;

	for (size_t i = 0; i < listing->count; i++) {
		any |= applies(listing->rows[i]);
		index_missing(counters_by_reason, listing->rows[i]);
	}
	if (any)
		words_add(notes, "Counts are per operation, and include child processes.");
	add_missing(notes, counters_by_reason);
}

const struct section counters_section = { applies, add_columns, add_cells, write_notes, NULL };
