#include "report/report.h"
#include "report/result/sections.h"

#include "analysis/units.h"
#include "host/mitigations.h"
#include "report/head.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Adds nothing if the list is empty. */
static void add_with_list(struct words *notes, const char *before, const struct words *list,
			  const char *after)
{
	AUTO_FREE char *names = words_join(list, ", ");

	if (list->count)
		words_add(notes, "%s%s%s", before, names, after);
}

void attribution_caveats(struct words *notes, const struct attribution *attribution)
{
	for (size_t i = 0; i < attribution->nr_causes; i++) {
		const struct cause *cause = &attribution->causes[i];
		AUTO_FREE char *opening = xasprintf("The switch for %s also moves ", cause->name);

		if (strchr(cause->name, '+'))
			words_add(notes, "%s share a switch, and so a cost.", cause->name);
		add_with_list(notes, opening, &cause->also_moved,
			      ", so its cost includes that change.");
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

static void add_costs(struct blocks *blocks, const struct attribution *attribution,
		      const struct attributed_row *row)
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
	add_cost(&table, ALL_TOGETHER, &row->total);
	add_table(blocks, &table);
}

static void add_row(struct blocks *blocks, const struct attribution *attribution,
		    const struct attributed_row *row)
{
	const struct cause *largest = largest_cause(attribution, row);
	AUTO_FREE char *title = row_title(row->row->name, row->row->tasks);
	AUTO_FREE char *partners = row_partners(row->row);

	if (row->reason) {
		add_note(blocks, "%s: %s", title, row->reason);
	} else {
		add_note(blocks, "%s%s%s: %s by default%s%s", title, partners ? ", " : "",
			 partners ?: "", time_text(row->row->ns_per_op).text,
			 largest ? "; the largest cost is " : "", largest ? largest->name : "");
		add_costs(blocks, attribution, row);
	}
	add_gap(blocks);
}

static void add_switches(struct blocks *blocks, const struct attribution *attribution)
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
	table_text(&table, ALL_TOGETHER);
	table_text(&table, attribution->all_arguments);
	add_table(blocks, &table);
}

static void note_guest(struct words *notes)
{
	struct words names = { 0 };

	mitigations_of_host_only(&names, NULL);

	AUTO_FREE char *list = words_take(&names, ", ");

	words_add(notes,
		  "A guest cannot switch these, so their costs are missing: %s. With --host and "
		  "--reboot, attribute measures a real machine.",
		  list);
}

static void write_notes(struct words *notes, const struct attribution *attribution,
			const struct listing *shown)
{
	size_t rounds = 0;
	bool bounded = false;

	for (size_t i = 0; i < shown->count; i++) {
		const struct attributed_row *row = attribution_row(attribution, shown->rows[i]);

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

void add_attribution(struct blocks *blocks, const struct view *view, const struct document *doc)
{
	AUTO_LISTING shown = view_listing(view, 0, false), base = whole_listing(doc->results);
	AUTO(attribution_free) struct attribution attribution;
	struct words notes = { 0 };

	attribution_of(&attribution, doc);
	add_head(blocks, &base);
	add_banners(blocks, base.result->partial, base.result->emulated);
	add_left_out(blocks, shown.count, base.count);
	for (size_t i = 0; i < shown.count; i++)
		add_row(blocks, &attribution, attribution_row(&attribution, shown.rows[i]));
	add_switches(blocks, &attribution);
	write_notes(&notes, &attribution, &shown);
	add_notes(blocks, &notes);
}
