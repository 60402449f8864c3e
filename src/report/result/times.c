#include "analysis/units.h"
#include "report/result/sections.h"
#include "result/derived.h"
#include "result/fields.h"
#include "result/metrics.h"
#include "util/json.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static void add_columns(struct table *table)
{
	table_column(table, NULL, "status", 0);
	table_column(table, "time/op", "ns_per_op", COLUMN_RIGHT);
	table_column(table, "95% interval", "low", COLUMN_RIGHT | COLUMN_OPTIONAL);
	table_column(table, NULL, "high", 0);
	table_column(table, "ops/s", "ops_per_s", COLUMN_RIGHT);
	table_column(table, "getpids", NULL, COLUMN_RIGHT | COLUMN_OPTIONAL);
	table_column(table, "+/-", NULL, COLUMN_RIGHT | COLUMN_OPTIONAL | COLUMN_TIED);
	for (const struct field *field = row_fields; field->key; field++)
		if (field->use & USE_CSV)
			table_column(table, NULL, field->key, 0);
	table_column(table, NULL, "facts", 0);
}

static char *facts_text(json_t *facts)
{
	struct words phrases = { 0 };
	const char *key;
	json_t *value;

	json_object_foreach(facts, key, value) {
		const size_t flags = JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(4);
		AUTO_FREE char *dump = json_dumps(value, flags), *name = xstrdup(key);
		const char *text = json_is_string(value) ? json_string_value(value) : dump;

		for (char *c = name; (c = strchr(c, '_'));)
			*c = ' ';
		if (json_is_real(value))
			words_add(&phrases, "%s: %s", name,
				  number_text(json_real_value(value)).text);
		else if (text && !json_is_null(value))
			words_add(&phrases, "%s: %s", name, text);
	}
	words_sort(&phrases);
	return words_take(&phrases, "; ");
}

static void add_cycles(struct words *phrases, const struct row *row)
{
	AUTO_JSON *counters = row_counters_per_op(row);
	const double cycles = json_number_at(counters, "cycles");

	/* Beside other counters, cycles are in the counters' table. */
	if (!isnan(cycles) && (row->tsc_ghz > 0 || json_object_size(counters) == 1))
		words_add(phrases, "%s cycles", number_text(cycles).text);
	else if (!isnan(row_tsc_ticks(row)))
		words_add(phrases, "%s TSC ticks", number_text(row_tsc_ticks(row)).text);
}

static void add_details(struct table *table, const struct row *row, struct estimate twin_ns)
{
	const struct figures twin = time_change_figures(twin_ns);
	AUTO_FREE char *partners = row_partners(row), *facts = facts_text(row->facts);
	struct words phrases = { 0 };

	if (partners)
		words_add(&phrases, "%s", partners);
	if (row->source)
		words_add(&phrases, row_is_command(row) ? "%s" : "source %s", row->source);
	if (!isnan(row_rate(row)))
		words_add(&phrases, "%s %s", number_text(row_rate(row)).text, row->unit);
	if (!isnan(row_ns_per_part(row)))
		words_add(&phrases, "%s per %s", time_text(row_ns_per_part(row)).text, row->part);
	add_cycles(&phrases, row);
	if (row_waiting(row) >= DISTURBED)
		words_add(&phrases, "disturbed: other work had %.0f%% of its CPU time",
			  100 * row_waiting(row));
	if (notices_have(&row->notices, NOTICE_DEVICE))
		words_add(&phrases, "includes waiting for the device");
	if (*facts)
		words_add(&phrases, "%s", facts);

	AUTO_FREE char *line = words_take(&phrases, "; ");

	if (*line)
		table_detail(table, "%s", line);
	if (*twin.interval.text)
		table_detail(table, "%s (%s) over %s", twin.value.text, twin.interval.text,
			     row->twin);
	else if (*twin.value.text)
		table_detail(table, "%s over %s", twin.value.text, row->twin);
}

static void add_csv_cells(struct table *table, const struct listing *listing, const struct row *row)
{
	AUTO_FREE char *facts = facts_text(row->facts);

	for (const struct field *field = row_fields; field->key; field++)
		if (field->use & USE_CSV)
			table_value(table, field_json(field, listing->result, row));
	table_text(table, facts);
}

/* There is no room for both bounds, so the further one stands for them, rounded outwards. */
static void add_getpids(struct table *table, const struct row *row)
{
	const struct estimate price = row->per_getpid;
	const double percent =
		100 * fmax(price.high - price.value, price.value - price.low) / price.value;

	table_text(table, number_text(price.value).text);
	if (isnan(percent))
		table_text(table, NULL);
	else
		table_cell(table, "%.0f%%", ceil(percent));
}

static void add_cells(struct table *table, const struct listing *listing, const struct row *row)
{
	const struct figures time =
		time_figures((struct estimate){ row->ns_per_op, row->low, row->high });
	const struct estimate twin_ns = row_twin_difference_ns(listing->result, row);

	table_text(table, row_status_name(row->status));
	table_number(table, row->ns_per_op, row_has_time(row) ? time.value.text : row_absence(row));
	table_number(table, row->low, time.interval.text);
	table_number(table, row->high, NULL);
	table_number(table, row->ops_per_s, rate_text(row->ops_per_s).text);
	add_getpids(table, row);
	add_csv_cells(table, listing, row);
	if (row_has_time(row))
		add_details(table, row, twin_ns);
	else if (row->reason)
		table_detail(table, "%s", row->reason);
}

static void note_rounds(struct words *notes, const struct listing *listing)
{
	size_t fewest = SIZE_MAX, most = 0;
	bool copies = false, merged = false;

	for (size_t i = 0; i < listing->count; i++) {
		const struct row *row = listing->rows[i];

		if (row_has_time(row) && row->nr_rounds) {
			fewest = MIN(fewest, row->nr_rounds);
			most = MAX(most, row->nr_rounds);
			merged |= row_is_merged(row);
		}
		copies |= row_has_time(row) && row->tasks.count > 1;
	}
	if (most && fewest == most)
		words_add(notes, "Medians of %zu round%s, each a fresh process.", most,
			  most == 1 ? "" : "s");
	else if (most)
		words_add(notes, "Medians of %zu to %zu rounds, each a fresh process.", fewest,
			  most);
	if (fewest < pairs_needed(1))
		words_add(notes, "A 95%% interval takes at least %zu rounds.", pairs_needed(1));
	if (most >= pairs_needed(1) && !merged)
		words_add(notes,
			  "The intervals describe this run only: the next can lie outside them.");
	if (copies)
		words_add(notes,
			  "With several tasks, time/op is as one sees it; ops/s is their sum.");
}

static void note_getpids(struct words *notes, const struct listing *listing)
{
	const struct steadiness getpid = listing->result->steadiness;
	const struct figures ns =
		time_figures((struct estimate){ getpid.ns, getpid.low_ns, getpid.high_ns });

	if (!isnan(getpid.ns))
		words_add(
			notes,
			"getpids is the price in calls of getpid, which took turns with each row: "
			"%s, and %s in most of the run.",
			ns.value.text, ns.interval.text);
}

/* The commonest set, then the exceptions. */
static void note_cpus(struct words *notes, const struct listing *listing)
{
	json_t *rows_by_cpus = json_object(), *rows;
	const char *cpus, *usual = NULL;
	struct words phrases = { 0 };

	for (size_t i = 0; i < listing->count; i++) {
		const struct row *row = listing->rows[i];
		AUTO_FREE char *title = row_title(row->name, row->tasks);

		if (row->cpus && row_has_time(row))
			index_add(rows_by_cpus, row->cpus, title);
	}
	json_object_foreach(rows_by_cpus, cpus, rows)
		if (!usual ||
		    json_object_size(rows) > json_object_size(json_object_get(rows_by_cpus, usual)))
			usual = cpus;
	if (usual)
		words_add(&phrases, "%s", usual);
	json_object_foreach(rows_by_cpus, cpus, rows) {
		AUTO_FREE char *list = index_list(rows);

		if (cpus != usual)
			words_add(&phrases, "%s for %s", cpus, list);
	}

	AUTO_FREE char *line = words_take(&phrases, "; ");

	if (usual)
		words_add(notes, "CPUs used: %s.", line);
	json_decref(rows_by_cpus);
}

static void write_notes(struct words *notes, const struct listing *listing)
{
	if (!listing->count)
		words_add(notes, "No benchmark was measured.");
	note_rounds(notes, listing);
	note_getpids(notes, listing);
	note_repeats(notes, listing);
	note_cpus(notes, listing);
}

const struct section times_section = { NULL, add_columns, add_cells, write_notes, NULL };

void note_repeats(struct words *notes, const struct listing *listing)
{
	size_t repeats = 0;

	for (size_t i = 0; i < listing->count; i++)
		repeats += listing->rows[i]->repeats;
	if (repeats)
		words_add(notes, "Measured again because other work had the CPU: %zu round%s.",
			  repeats, repeats == 1 ? "" : "s");
}

void note_threads(struct words *notes, const struct result *result)
{
	for (size_t i = 0; i < result->nr_rows; i++)
		if (result->rows[i].tasks.threaded)
			words_add_once(notes,
				       "After a name, xN is N copies and tN is N threads; the time "
				       "is as each of them sees it.");
}
