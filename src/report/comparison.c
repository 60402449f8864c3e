#include "report/comparison.h"

#include "report/commit.h"
#include "report/contrasts.h"
#include "report/counts.h"
#include "report/facts.h"
#include "report/head.h"
#include "report/indexes.h"
#include "report/notices.h"
#include "report/parts.h"
#include "report/profiles.h"
#include "report/summary.h"

#include <stdlib.h>
#include <string.h>

static void print_legend(FILE *out, const struct comparison *comparison, const struct words *titles,
			 enum format format)
{
	struct words legend = { 0 };
	bool abridged = false;

	for (size_t i = 0; i < titles->count; i++)
		abridged |= strcmp(titles->at[i], comparison->labels.at[i]) != 0;
	if (!abridged)
		words_add(&legend, "Baseline: %s", comparison->labels.at[0]);
	else
		for (size_t i = 0; i < titles->count; i++)
			words_add(&legend, "%s%s: %s", titles->at[i], i ? "" : " (baseline)",
				  comparison->labels.at[i]);
	for (size_t i = 0; i < legend.count; i++)
		note_print(out, format, "%s", legend.at[i]);
	if (format == FORMAT_TABLE)
		fputc('\n', out);
	words_free(&legend);
}

static void print_top(FILE *out, const struct comparison *comparison, enum format format)
{
	const struct result *baseline = comparison->results[0];
	struct words titles = { 0 };
	json_t *differences = differences_json(comparison->results, comparison->nr_sides);

	for (size_t i = 0; i < comparison->nr_sides; i++)
		words_give(&titles, side_title(comparison, i));
	print_legend(out, comparison, &titles, format);
	if (json_array_size(differences))
		note_print(out, format, "The baseline's host, and what differs:");
	head_print(out, baseline, format);
	differences_print(out, differences, &titles, format);
	json_decref(differences);
	words_free(&titles);
}

static void print_table(FILE *out, struct table *table, enum format format)
{
	table_print(out, table, format);
	table_free(table);
}

static void print_for_people(FILE *out, const struct comparison *comparison, enum format format)
{
	struct words notes = { 0 };
	struct table table, indexes;
	bool side_by_side = comparison->nr_sides > 2, throughput = false;

	/* Side by side leaves no room for the throughput, which goes with the indexes. */
	indexes_comparison_table(&indexes, comparison);
	side_by_side &= !indexes.nr_rows;
	for (size_t side = 1; side < comparison->nr_sides; side++)
		side_by_side &= !side_has_verdicts(comparison->whole ?: comparison, side);
	if (side_by_side) {
		comparison_overview(&table, comparison);
		print_table(out, &table, format);
		words_add(&notes, "Every row is descriptive.");
	}
	for (size_t side = 1; !side_by_side && side < comparison->nr_sides; side++) {
		if (side > 1 && format == FORMAT_TABLE)
			fputc('\n', out);
		comparison_table(&table, comparison, side);
		print_table(out, &table, format);
		throughput |= side_shows_throughput(comparison, side);
	}
	for (size_t side = 1; side < comparison->nr_sides; side++) {
		metrics_table(&table, comparison, side);
		print_table_if_any(out, &table, true, format);
		profile_changes_table(&table, comparison, side);
		print_table_if_any(out, &table, true, format);
	}
	print_table_if_any(out, &indexes, true, format);
	indexes_comparison_notes(&notes, comparison);
	if (throughput && comparison->nr_compared)
		words_add(&notes, "ops/s is the throughput as a percentage of the baseline's.");
	comparison_notes(&notes, comparison);
	metrics_notes(&notes, comparison);
	profile_changes_notes(&notes, comparison);
	print_notes(out, &notes, format);
}

static void print_json(FILE *out, const struct comparison *comparison)
{
	json_t *root = json_object(), *columns = json_array();
	struct notices all = { 0 };
	struct words warnings = { 0 };

	for (size_t i = 0; i < comparison->nr_sides; i++) {
		json_t *host = comparison->results[i]->host;

		json_array_append_new(columns, json_pack("{s:o, s:O}", "label",
							 json_text(comparison->labels.at[i]),
							 "host", host ? host : json_null()));
	}
	comparison_add_json(comparison, root);
	json_object_set_new(root, "indexes", ub_contrasts_json(comparison));
	sides_notices(&all, comparison->sides, comparison, NULL);
	notices_sentences(&warnings, &all, comparison->nr_sides, false);
	json_object_set_new(root, "warnings", json_words(&warnings));
	json_object_set_new(root, "differences",
			    differences_json(comparison->results, comparison->nr_sides));
	json_object_set_new(root, "columns", columns);
	json_print(out, root);
	json_decref(root);
	notices_free(&all);
	words_free(&warnings);
}

void comparison_print_details(FILE *out, const struct comparison *comparison, enum format format)
{
	print_top(out, comparison, format);
	if (comparison->whole && !comparison->nr_rows)
		return;
	if (comparison->metric == count_metric)
		counts_print_changes(out, comparison, format);
	else
		print_for_people(out, comparison, format);
}

void report_comparison(FILE *out, const struct comparison *comparison, enum format format)
{
	struct table table;

	if (format == FORMAT_JSON) {
		print_json(out, comparison);
	} else if (format == FORMAT_CSV) {
		if (comparison->metric == count_metric)
			counts_csv_table(&table, comparison);
		else
			comparison_csv_table(&table, comparison);
		print_table(out, &table, format);
	} else if (format == FORMAT_COMMIT) {
		report_commit(out, comparison);
	} else {
		print_banners(out, comparison->partial, comparison->emulated, format);
		summary_print(out, comparison, SUMMARY_ROWS, format);
		comparison_print_details(out, comparison, format);
	}
}
