#include "report/attribution.h"

#include "host/mitigations.h"
#include "report/head.h"
#include "report/parts.h"
#include "report/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TOTAL "all together"

/* Adds nothing if the list is empty. */
static void add_with_list(struct words *notes, const char *before, const struct words *list,
			  const char *after)
{
	char *names = words_join(list, ", ");

	if (list->count)
		words_add(notes, "%s%s%s", before, names, after);
	free(names);
}

void attribution_caveats(struct words *notes, const struct attribution *attribution)
{
	for (size_t i = 0; i < attribution->nr_causes; i++) {
		const struct cause *cause = &attribution->causes[i];
		char *opening = xasprintf("The switch for %s also moves ", cause->name);

		if (strchr(cause->name, '+'))
			words_add(notes, "%s share a switch, and so a cost.", cause->name);
		add_with_list(notes, opening, &cause->also_moved,
			      ", so its cost includes that change.");
		free(opening);
	}
	for (size_t i = 0; i < json_array_size(attribution->immovable); i++) {
		const json_t *entry = json_array_get(attribution->immovable, i);

		words_add(notes, "%s is active, but %s does not move it, so it has no row.",
			  json_text_at(entry, "name") ?: "A mitigation",
			  json_text_at(entry, "switch") ?: "its switch");
	}
	add_with_list(notes, "Only all off removes ", &attribution->only_in_all,
		      "; that cost is in the " UNEXPLAINED " part.");
	add_with_list(notes, "Even all off leaves ", &attribution->still_on, " on.");
}

static void add_csv_columns(struct table *table)
{
	static const char *const figures[] = { "ns",	  "ns_low",	 "ns_high",
					       "percent", "percent_low", "percent_high" };

	table_column(table, NULL, "name", 0);
	table_column(table, NULL, "copies", 0);
	table_column(table, NULL, "mitigation", 0);
	for (size_t i = 0; i < ARRAY_SIZE(figures); i++)
		table_column(table, NULL, figures[i], 0);
	table_column(table, NULL, "default_ns", 0);
	table_column(table, NULL, "reason", 0);
	table_column(table, NULL, "notice", 0);
	table_column(table, NULL, "threads", 0);
}

static void add_estimate(struct table *table, struct estimate estimate, double scale)
{
	table_number(table, scale * estimate.value, NULL);
	table_number(table, scale * estimate.low, NULL);
	table_number(table, scale * estimate.high, NULL);
}

static void add_record(struct table *table, const struct result *base,
		       const struct attributed_row *row, const char *name, const struct cost *cost)
{
	table_row(table);
	table_text(table, row->row->name);
	table_number(table, nr_copies(row->row->tasks) ?: 1, NULL);
	table_text(table, name);
	add_estimate(table, cost->ns, 1);
	add_estimate(table, cost->share, 100);
	table_number(table, row->row->ns_per_op, NULL);
	table_text(table, row->reason);
	table_text(table, banner_tag(base->partial, base->emulated));
	table_size(table, nr_threads(row->row->tasks));
}

static void print_csv(FILE *out, const struct attribution *attribution)
{
	static const struct cost unknown = { { NAN, NAN, NAN }, { NAN, NAN, NAN } };
	const struct result *base = attribution->doc->results;
	struct table table = { 0 };

	add_csv_columns(&table);
	for (size_t i = 0; i < attribution->nr_rows; i++) {
		const struct attributed_row *row = &attribution->rows[i];

		if (row->reason) {
			add_record(&table, base, row, NULL, &unknown);
			continue;
		}
		for (size_t j = 0; j < attribution->nr_causes; j++)
			add_record(&table, base, row, attribution->causes[j].name, &row->costs[j]);
		add_record(&table, base, row, UNEXPLAINED, &row->remainder);
		add_record(&table, base, row, TOTAL, &row->total);
	}
	table_print(out, &table, FORMAT_CSV);
	table_free(&table);
}

static void add_cost(struct table *table, const char *name, const struct cost *cost)
{
	const struct figures time = time_change_figures(cost->ns);
	const struct figures share = change_figures((struct estimate){
		1 + cost->share.value, 1 + cost->share.low, 1 + cost->share.high });

	table_row(table);
	table_text(table, name);
	table_text(table, time.value.text);
	table_text(table, time.interval.text);
	table_text(table, share.value.text);
	table_text(table, share.interval.text);
	table_text(table, cost_is_resolved(cost) ? NULL : "?");
}

static void print_costs(FILE *out, const struct attribution *attribution,
			const struct attributed_row *row, enum format format)
{
	struct table table = { 0 };

	table_column(&table, "mitigation", NULL, 0);
	table_column(&table, "cost", NULL, COLUMN_RIGHT);
	table_column(&table, "95% interval", NULL, COLUMN_RIGHT | COLUMN_OPTIONAL);
	table_column(&table, "share", NULL, COLUMN_RIGHT);
	table_column(&table, "95% interval", NULL, COLUMN_RIGHT | COLUMN_OPTIONAL);
	table_column(&table, "", NULL, COLUMN_OPTIONAL);
	for (size_t i = 0; i < attribution->nr_causes; i++)
		add_cost(&table, attribution->causes[i].name, &row->costs[i]);
	add_cost(&table, UNEXPLAINED, &row->remainder);
	add_cost(&table, TOTAL, &row->total);
	table_print(out, &table, format);
	table_free(&table);
}

static void print_row(FILE *out, const struct attribution *attribution,
		      const struct attributed_row *row, enum format format)
{
	const struct cause *largest = largest_cause(attribution, row);
	char *title = row_title(row->row->name, row->row->tasks);
	char *partners = row_partners(row->row);

	if (row->reason) {
		note_print(out, format, "%s: %s", title, row->reason);
	} else {
		note_print(out, format, "%s%s%s: %s by default%s%s", title, partners ? ", " : "",
			   partners ?: "", time_text(row->row->ns_per_op).text,
			   largest ? "; the largest cost is " : "", largest ? largest->name : "");
		print_costs(out, attribution, row, format);
	}
	if (format == FORMAT_TABLE)
		fputc('\n', out);
	free(partners);
	free(title);
}

static void print_switches(FILE *out, const struct attribution *attribution, enum format format)
{
	struct table table = { 0 };

	table_column(&table, "mitigation", NULL, 0);
	table_column(&table, "switched off by", NULL, COLUMN_PROSE);
	for (size_t i = 0; i < attribution->nr_causes; i++) {
		table_row(&table);
		table_text(&table, attribution->causes[i].name);
		table_text(&table, attribution->causes[i].arguments);
	}
	table_row(&table);
	table_text(&table, TOTAL);
	table_text(&table, attribution->all_arguments);
	table_print(out, &table, format);
	table_free(&table);
}

static void note_guest(struct words *notes)
{
	struct words names = { 0 };

	mitigations_of_host_only(&names, NULL);

	char *list = words_take(&names, ", ");

	words_add(notes,
		  "A guest cannot switch these, so their costs are missing: %s. With --host and "
		  "--reboot, attribute measures a real machine.",
		  list);
	free(list);
}

static void add_notes(struct words *notes, const struct attribution *attribution)
{
	size_t rounds = 0;
	bool bounded = false;

	for (size_t i = 0; i < attribution->nr_rows; i++) {
		const struct attributed_row *row = &attribution->rows[i];

		rounds = row->rounds > rounds ? row->rounds : rounds;
		bounded |= !row->reason && !isnan(row->total.ns.low);
	}
	attribution_caveats(notes, attribution);
	note_threads(notes, attribution->doc->results);
	if (json_at(attribution->doc->results[0].side, "accel"))
		note_guest(notes);
	words_add(notes, "A cost is the time that goes away when that mitigation alone is switched "
			 "off, and its share is of the default's time. The " UNEXPLAINED " part is "
			 "what the single costs do not add up to.");
	if (bounded)
		words_add(notes,
			  "From %zu boots of each; the intervals hold together at 95%%. A cost "
			  "marked ? cannot be told from zero.",
			  rounds);
	else
		words_add(notes, "%zu boots of each are too few for intervals.", rounds);
}

static void print_for_people(FILE *out, const struct attribution *attribution, enum format format)
{
	const struct result *base = attribution->doc->results;
	struct words notes = { 0 };

	head_print(out, base, format);
	print_banners(out, base->partial, base->emulated, format);
	print_left_out(out, attribution->nr_rows, base->nr_rows, format);
	for (size_t i = 0; i < attribution->nr_rows; i++)
		print_row(out, attribution, &attribution->rows[i], format);
	print_switches(out, attribution, format);
	add_notes(&notes, attribution);
	print_notes(out, &notes, format);
}

void report_attribution(FILE *out, const struct document *doc, const struct result *shown,
			enum format format)
{
	struct attribution attribution;

	attribution_of(&attribution, doc);

	struct attribution part = attribution;

	part.rows = NULL;
	part.nr_rows = 0;
	for (const struct row *row = shown->rows; row < shown->rows + shown->nr_rows; row++)
		*PUSH(part.rows, part.nr_rows) =
			attribution.rows[result_find_row(doc->results, row->name, row->tasks) -
					 doc->results->rows];
	if (format == FORMAT_CSV)
		print_csv(out, &part);
	else
		print_for_people(out, &part, format);
	free(part.rows);
	attribution_free(&attribution);
}
