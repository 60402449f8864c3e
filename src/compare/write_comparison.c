#include "compare/comparison.h"

static json_t *change_json(const struct comparison *comparison, const struct change *change)
{
	json_t *object = json_object();

	json_set_text(object, "name", change->name);
	json_object_set_new(object, "copies", json_count(change->copies));
	json_set_text(object, "side", comparison->labels.at[change->side]);
	json_set_number(object, "ratio", change->ratio.value);
	json_set_number(object, "low", change->ratio.low);
	json_set_number(object, "high", change->ratio.high);
	json_set_text(object, "verdict", verdict_name(change->verdict));
	json_set_text(object, "reason", change->reason);
	json_set_number(object, "baseline_ns", change->baseline_ns);
	json_set_number(object, "side_ns", change->side_ns);
	json_set_number(object, "change_ns", change->side_ns - change->baseline_ns);
	json_set_number(object, "throughput_percent", 100 / change->ratio.value);
	json_set_number(object, "samples", (double)change->samples);
	json_object_set_new(object, "samples_to_settle", json_count(change->samples_to_settle));
	return object;
}

static json_t *geomean_json(const struct comparison *comparison, const struct geomean *mean)
{
	json_t *object = json_object();

	json_set_text(object, "group", mean->group);
	json_object_set_new(object, "copies", json_count(mean->copies));
	json_set_text(object, "side", comparison->labels.at[mean->side]);
	json_set_number(object, "rows", (double)mean->nr_rows);
	json_set_number(object, "ratio", mean->ratio);
	json_set_number(object, "throughput_percent", 100 / mean->ratio);
	return object;
}

void comparison_add_json(const struct comparison *comparison, json_t *object)
{
	json_t *changes = json_array(), *geomeans = json_array();
	struct notices all = { 0 };

	for (size_t i = 0; i < comparison->nr_changes; i++)
		json_array_append_new(changes, change_json(comparison, &comparison->changes[i]));
	for (size_t i = 0; i < comparison->nr_geomeans; i++)
		json_array_append_new(geomeans, geomean_json(comparison, &comparison->geomeans[i]));

	json_set_text(object, "baseline", comparison->labels.at[0]);
	json_set_number(object, "threshold", comparison->threshold);
	json_set_text(object, "sample", sampling_name(comparison->sampling));
	json_set_number(object, "samples_needed", (double)comparison->samples_needed);
	json_object_set_new(object, "partial", json_boolean(comparison->partial));
	json_object_set_new(object, "emulated", json_boolean(comparison->emulated));
	notices_write(object, &comparison->notices, "comparison");
	sides_notices(&all, comparison->sides, comparison, NULL);
	json_object_set_new(object, "notices", notices_json(&all, NULL));
	notices_free(&all);
	json_object_set_new(object, "comparisons", changes);
	json_object_set_new(object, "geomeans", geomeans);
}
