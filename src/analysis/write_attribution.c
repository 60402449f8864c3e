#include "analysis/attribution.h"

#include <math.h>

static json_t *cost_json(const char *name, const struct cost *cost)
{
	json_t *object = json_object();

	json_set_text(object, "mitigation", name);
	json_set_number(object, "ns", cost->ns.value);
	json_set_number(object, "ns_low", cost->ns.low);
	json_set_number(object, "ns_high", cost->ns.high);
	json_set_number(object, "percent", 100 * cost->share.value);
	json_set_number(object, "percent_low", 100 * cost->share.low);
	json_set_number(object, "percent_high", 100 * cost->share.high);
	json_object_set_new(object, "resolved", json_boolean(cost_is_resolved(cost)));
	return object;
}

static json_t *row_json(const struct attribution *attribution, const struct attributed_row *row)
{
	const struct cause *largest = largest_cause(attribution, row);
	json_t *object = json_object(), *costs = json_array();

	json_set_text(object, "name", row->row->name);
	tasks_write(object, row->row->tasks.count ? row->row->tasks : as_copies(1));
	json_set_text(object, "reason", row->reason);
	json_set_number(object, "default_ns", row->row->ns_per_op);
	json_set_number(object, "rounds", row->reason ? NAN : (double)row->rounds);
	json_set_text(object, "largest", largest ? largest->name : NULL);
	for (size_t i = 0; !row->reason && i < attribution->nr_causes; i++)
		json_array_append_new(costs,
				      cost_json(attribution->causes[i].name, &row->costs[i]));
	json_object_set_new(object, "costs", costs);
	json_object_set_new(object, "unexplained",
			    row->reason ? json_null() : cost_json(NULL, &row->remainder));
	json_object_set_new(object, "total",
			    row->reason ? json_null() : cost_json(NULL, &row->total));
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
