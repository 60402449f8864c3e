#include "report/comparison.h"
#include "report/head.h"
#include "report/parts.h"

#include <stdlib.h>

static const char *const metric_keys[] = { "baseline", "value", "ratio", "low", "high", "verdict" };

/* Other metrics are further columns, so that a row stays one line. Gives those that any row has. */
static unsigned int add_metric_columns(struct table *table, const struct comparison *comparison)
{
	unsigned int present = 0;

	for (size_t i = 0; i < comparison->nr_others; i++)
		present |= 1U << (comparison->others[i].metric - metrics);
	for (size_t i = 0; i < NR_METRICS; i++) {
		for (size_t j = 0; present >> i & 1 && j < ARRAY_SIZE(metric_keys); j++) {
			char *key = xasprintf("%s_%s", metrics[i].name, metric_keys[j]);

			table_column(table, NULL, key, 0);
			free(key);
		}
	}
	return present;
}

/* The others are in the order of the rows and of the metrics, and those from *next on are left. */
static void add_metric_cells(struct table *table, const struct comparison *comparison,
			     const struct change *time, unsigned int present, const json_t *entries,
			     size_t *next)
{
	for (size_t i = 0; i < NR_METRICS; i++) {
		const struct change *change =
			*next < comparison->nr_others ? &comparison->others[*next] : NULL;
		const bool own = change && change->row == time->row && change->side == time->side &&
				 change->metric == &metrics[i];
		const json_t *entry = own ? json_array_get(entries, (*next)++) : NULL;

		for (size_t j = 0; present >> i & 1 && j < ARRAY_SIZE(metric_keys); j++)
			table_value(table, json_incref(json_at(entry, metric_keys[j])));
	}
}

void comparison_csv_table(struct table *table, const struct comparison *comparison)
{
	static const char *const keys[] = {
		"name",	       "copies",
		"side",	       "ratio",
		"low",	       "high",
		"verdict",     "reason",
		"baseline_ns", "side_ns",
		"change_ns",   "throughput_percent",
		"samples",     "samples_to_settle",
	};
	static const char *const late_keys[] = { "threads", "screened", "could_hide" };
	json_t *root = json_object(), *change;
	size_t index, next = 0;

	*table = (struct table){ 0 };
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		table_column(table, NULL, keys[i], 0);
	table_column(table, NULL, "baseline", 0);
	table_column(table, NULL, "notice", 0);
	table_column(table, NULL, "baseline_run_with", 0);
	table_column(table, NULL, "run_with", 0);

	const unsigned int present = add_metric_columns(table, comparison->whole ?: comparison);

	for (size_t i = 0; i < ARRAY_SIZE(late_keys); i++)
		table_column(table, NULL, late_keys[i], 0);
	comparison_add_json(comparison, root);
	json_array_foreach(json_at(root, "comparisons"), index, change) {
		table_row(table);
		for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
			table_value(table, json_incref(json_at(change, keys[i])));
		table_text(table, comparison->labels.at[0]);
		table_text(table, banner_tag(comparison->partial, comparison->emulated));
		table_caption(table, comparison->results[0], CAPTION_SETTING);
		table_caption(table, comparison->results[comparison->changes[index].side],
			      CAPTION_SETTING);
		add_metric_cells(table, comparison, &comparison->changes[index], present,
				 json_at(root, "metrics"), &next);
		for (size_t i = 0; i < ARRAY_SIZE(late_keys); i++)
			table_value(table, json_incref(json_at(change, late_keys[i])));
	}
	json_decref(root);
}
