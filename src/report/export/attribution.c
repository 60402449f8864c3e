/* What each mitigation costs, as JSON and CSV. */
#include "report/export/export.h"

#include <math.h>

/* One cost of one row. JSON has the row's part once, and CSV on every line. */
struct line {
	const char *name, *reason, *largest, *notice, *mitigation;
	struct tasks tasks;
	double default_ns;
	size_t rounds;
	struct cost cost;
	bool resolved;
};

enum {
	OF_ROW,
	OF_COST
};

#define OF(type, member) STORED(type, line, member)

static const struct export_field fields[] = {
	{ "name", 1, OF(TEXT, name) },
	{ "copies", 2, OF(COPIES, tasks) },
	{ "threads", 13, OF(THREADS, tasks) },
	{ "threaded", 14, OF(FLAG, tasks.threaded) },
	{ "reason", 11, OF(TEXT, reason) },
	{ "default_ns", 10, OF(NUMBER, default_ns) },
	{ "rounds", 0, OF(KNOWN_SIZE, rounds) },
	{ "largest", 0, OF(TEXT, largest) },
	{ "notice", 12, OF(TEXT, notice), CSV_ONLY },
	{ "mitigation", 3, OF(TEXT, mitigation), .part = OF_COST },
	{ "ns", 4, OF(NUMBER, cost.ns.value), .part = OF_COST },
	{ "ns_low", 5, OF(NUMBER, cost.ns.low), .part = OF_COST },
	{ "ns_high", 6, OF(NUMBER, cost.ns.high), .part = OF_COST },
	{ "percent", 7, OF(PERCENT, cost.share.value), .part = OF_COST },
	{ "percent_low", 8, OF(PERCENT, cost.share.low), .part = OF_COST },
	{ "percent_high", 9, OF(PERCENT, cost.share.high), .part = OF_COST },
	{ "resolved", 0, OF(FLAG, resolved), .part = OF_COST },
	{ 0 },
};

static struct line line_of(const struct attribution *attribution, const struct attributed_row *row)
{
	const struct result *base = attribution->doc->results;
	const struct cause *largest = largest_cause(attribution, row);

	return (struct line){
		.name = row->row->name,
		.reason = row->reason,
		.largest = largest ? largest->name : NULL,
		.notice = banner_tag(base->partial, base->emulated),
		.tasks = row->row->tasks.count ? row->row->tasks : as_copies(1),
		.default_ns = row->row->ns_per_op,
		.rounds = row->reason ? 0 : row->rounds,
		.cost = { { NAN, NAN, NAN }, { NAN, NAN, NAN } },
	};
}

static const struct line *with_cost(struct line *line, const char *name, const struct cost *cost)
{
	line->mitigation = name;
	line->cost = *cost;
	line->resolved = cost_is_resolved(cost);
	return line;
}

static json_t *cost_json(struct line *line, const char *name, const struct cost *cost)
{
	return line->reason ? json_null() : item_json(fields, with_cost(line, name, cost), OF_COST);
}

static json_t *row_json(const struct attribution *attribution, const struct attributed_row *row)
{
	struct line line = line_of(attribution, row);
	json_t *object = item_json(fields, &line, OF_ROW), *costs = json_array();

	for (size_t i = 0; !row->reason && i < attribution->nr_causes; i++)
		json_array_append_new(
			costs, cost_json(&line, attribution->causes[i].name, &row->costs[i]));
	json_object_set_new(object, "costs", costs);
	json_object_set_new(object, "unexplained", cost_json(&line, NULL, &row->remainder));
	json_object_set_new(object, "total", cost_json(&line, NULL, &row->total));
	return object;
}

static json_t *cause_json(const struct cause *cause)
{
	return json_pack("{so so so}", "mitigation", json_text(cause->name), "switch",
			 json_text(cause->arguments), "also_moved", json_words(&cause->also_moved));
}

json_t *attribution_json(const struct attribution *attribution)
{
	json_t *object = json_object(), *switches = json_array(), *rows = json_array();

	for (size_t i = 0; i < attribution->nr_causes; i++)
		json_array_append_new(switches, cause_json(&attribution->causes[i]));
	for (size_t i = 0; i < attribution->nr_rows; i++)
		json_array_append_new(rows, row_json(attribution, &attribution->rows[i]));
	json_object_set_new(object, "switches", switches);
	json_set_text(object, "all_off", attribution->all_arguments);
	json_object_set_new(object, "immovable",
			    json_deep_copy(attribution->immovable) ?: json_array());
	json_object_set_new(object, "only_in_all_off", json_words(&attribution->only_in_all));
	json_object_set_new(object, "still_on", json_words(&attribution->still_on));
	json_object_set_new(object, "benchmarks", rows);
	return object;
}

void attribution_records(struct table *table, const struct view *view)
{
	AUTO_LISTING shown = view_listing(view, 0, false);
	AUTO(attribution_free) struct attribution attribution;

	attribution_of(&attribution, view->sides->doc);
	item_record(table, fields, NULL, NULL);
	for (size_t i = 0; i < shown.count; i++) {
		const struct attributed_row *row = attribution_row(&attribution, shown.rows[i]);
		struct line line = line_of(&attribution, row);

		if (row->reason) {
			item_record(table, fields, &line, NULL);
			continue;
		}
		for (size_t j = 0; j < attribution.nr_causes; j++)
			item_record(table, fields,
				    with_cost(&line, attribution.causes[j].name, &row->costs[j]),
				    NULL);
		item_record(table, fields, with_cost(&line, UNEXPLAINED, &row->remainder), NULL);
		item_record(table, fields, with_cost(&line, ALL_TOGETHER, &row->total), NULL);
	}
}
