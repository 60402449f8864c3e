#include "report/comparison.h"

#include "report/contrasts.h"
#include "report/host.h"
#include "report/indexes.h"
#include "report/parts.h"

#include <stdlib.h>
#include <string.h>

static void find_differences(struct host_differences *differences,
			     const struct comparison *comparison)
{
	const json_t **hosts = xcalloc(comparison->nr_sides, sizeof(const json_t *));
	const json_t **filesystems = xcalloc(comparison->nr_sides, sizeof(const json_t *));

	for (size_t i = 0; i < comparison->nr_sides; i++) {
		hosts[i] = comparison->results[i]->host;
		filesystems[i] = comparison->results[i]->filesystem;
	}
	host_differences(differences, hosts, filesystems, comparison->nr_sides);
	free(hosts);
	free(filesystems);
}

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
	struct host_differences differences = { 0 };

	for (size_t i = 0; i < comparison->nr_sides; i++) {
		char *title = side_title(comparison, i);

		words_add(&titles, "%s", title);
		free(title);
	}
	print_legend(out, comparison, &titles, format);
	find_differences(&differences, comparison);
	if (differences.count)
		note_print(out, format, "The baseline's host, and what differs:");
	host_print_head(out, baseline->host, relevant_filesystem(baseline), format);
	host_print_differences(out, &differences, (const char *const *)titles.at, format);
	print_notices(out, comparison->partial, comparison->emulated, format);
	host_differences_free(&differences);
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
		side_by_side &= !side_has_verdicts(comparison, side);
	print_top(out, comparison, format);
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
	if (indexes.nr_rows && format == FORMAT_TABLE)
		fputc('\n', out);
	if (indexes.nr_rows)
		table_print(out, &indexes, format);
	table_free(&indexes);
	indexes_comparison_notes(&notes, comparison);
	if (throughput && comparison->nr_compared)
		words_add(&notes, "ops/s is the throughput as a percentage of the baseline's.");
	comparison_notes(&notes, comparison);
	print_notes(out, &notes, format);
}

static json_t *differences_json(const struct comparison *comparison)
{
	struct host_differences differences = { 0 };
	json_t *list = json_array();

	find_differences(&differences, comparison);
	for (size_t i = 0; i < differences.count; i++)
		json_array_append_new(list, json_pack("{s:o, s:o}", "name",
						      json_text(differences.at[i].name), "values",
						      json_words(&differences.at[i].values)));
	host_differences_free(&differences);
	return list;
}

void report_comparison_json(FILE *out, const struct comparison *comparison,
			    const struct words *warnings)
{
	json_t *root = json_object(), *columns = json_array();

	for (size_t i = 0; i < comparison->nr_sides; i++) {
		json_t *host = comparison->results[i]->host;

		json_array_append_new(columns, json_pack("{s:o, s:O}", "label",
							 json_text(comparison->labels.at[i]),
							 "host", host ? host : json_null()));
	}
	comparison_add_json(comparison, root);
	json_object_set_new(root, "indexes", ub_contrasts_json(comparison));
	json_object_set_new(root, "warnings", json_words(warnings));
	json_object_set_new(root, "differences", differences_json(comparison));
	json_object_set_new(root, "columns", columns);
	json_print(out, root);
	json_decref(root);
}

void report_comparison(FILE *out, const struct comparison *comparison, enum format format)
{
	struct table table;

	if (format == FORMAT_CSV) {
		comparison_csv_table(&table, comparison);
		print_table(out, &table, format);
	} else {
		print_for_people(out, comparison, format);
	}
}
