#include "report/report.h"

#include <stdlib.h>
#include <string.h>

/* Back in the notation of struct bench. */
static char *calls_text(const json_t *entry)
{
	struct words words = { 0 };
	const char *name;
	json_t *count;

	json_object_foreach(json_at(entry, "call_counts"), name, count) {
		if (json_integer_value(count) > 1)
			words_add(&words, "%s*%.0f", name, json_number_value(count));
		else
			words_add(&words, "%s%s", name, json_is_integer(count) ? "" : "?");
	}
	if (json_true_at(entry, "other_calls"))
		words_add(&words, "...");
	return words_take(&words, " ");
}

/* Three columns are too many for 72 characters, and most rows are named after their one call. */
static void add_summary_and_calls(struct table *table, const json_t *entry, const char *calls)
{
	const char *summary = json_text_at(entry, "summary");
	const char *slash = strchr(json_text_at(entry, "name"), '/');

	if (slash && !strcmp(slash + 1, calls))
		table_text(table, summary);
	else
		table_cell(table, "%s [%s]", summary, *calls ? calls : "no calls");
}

static void benchmarks_blocks(struct blocks *blocks, const void *catalogue)
{
	struct table table = { 0 };
	bool has_notation = false;
	const json_t *entry;
	size_t i;

	table_column(&table, "benchmark", "name", 0);
	table_column(&table, "one operation [its system calls]", NULL,
		     COLUMN_PROSE | COLUMN_NARROW);
	table_column(&table, "one operation", "summary", COLUMN_PROSE | COLUMN_WIDE);
	table_column(&table, "system calls", "calls", COLUMN_PROSE | COLUMN_WIDE);
	json_array_foreach(json_at(catalogue, "benchmarks"), i, entry) {
		AUTO_FREE char *calls = calls_text(entry);

		table_row(&table);
		table_text(&table, json_text_at(entry, "name"));
		add_summary_and_calls(&table, entry, calls);
		table_text(&table, json_text_at(entry, "summary"));
		table_text(&table, calls);
		has_notation |= strpbrk(calls, "*?.") != NULL;
	}
	add_table(blocks, &table);
	if (has_notation)
		add_note(blocks, "NAME*2: called twice. NAME?: the count varies. ...: and whatever "
				 "another program calls.");
}

static void add_coverage_row(struct table *table, const json_t *entry)
{
	const char *benchmark = json_text_at(entry, "benchmark");
	const char *status = json_text_at(entry, "status"), *reason = json_text_at(entry, "reason");
	struct words partners = { 0 };

	json_words_at(entry, "partners", &partners);

	AUTO_FREE char *with = words_take(&partners, " ");

	table_row(table);
	table_cell(table, "%.0f", json_number_at(entry, "number"));
	table_text(table, json_text_at(entry, "name"));
	if (!benchmark)
		table_cell(table, "%s: %s", status, reason ? reason : "no benchmark yet");
	else
		table_cell(table, "%s%s%s", benchmark, *with ? ", timed with " : "", with);
	table_text(table, status);
	table_text(table, benchmark);
	table_text(table, with);
	table_text(table, reason);
}

static void coverage_blocks(struct blocks *blocks, const void *catalogue)
{
	const json_t *entries = json_at(catalogue, "coverage"), *entry;
	struct table table = { 0 };
	size_t covered = 0, i;

	table_column(&table, "nr", "number", COLUMN_RIGHT);
	table_column(&table, "system call", "name", 0);
	table_column(&table, "benchmark, or why there is none", NULL, COLUMN_PROSE);
	table_column(&table, NULL, "status", 0);
	table_column(&table, NULL, "benchmark", 0);
	table_column(&table, NULL, "partners", 0);
	table_column(&table, NULL, "reason", 0);
	json_array_foreach(entries, i, entry) {
		add_coverage_row(&table, entry);
		covered += json_text_at(entry, "benchmark") != NULL;
	}
	add_table(blocks, &table);
	add_note(blocks, "Covered: %zu of %zu.", covered, json_array_size(entries));
}

static json_t *as_it_is(const void *catalogue)
{
	return json_deep_copy(catalogue);
}

const struct report benchmarks_report = { .blocks = benchmarks_blocks, .json = as_it_is };
const struct report coverage_report = { .blocks = coverage_blocks, .json = as_it_is };
