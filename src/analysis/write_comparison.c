#include "analysis/counts.h"
#include "result/counts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* 0 where there is no difference, or none beyond the ranges. */
static json_t *events_json(const struct change *change)
{
	json_t *events = change->events ? json_object() : json_null();

	for (size_t i = 0; change->events && i < NR_EVENTS; i++)
		json_set_number(events, count_events[i].key, 0);
	json_object_update(events, change->events);
	return events;
}

static void add_functions(const struct comparison *comparison, json_t *object)
{
	json_t *functions = json_array();

	for (size_t side = 1; side < comparison->nr_sides; side++) {
		json_t *own = counts_by_function(comparison, side);

		json_array_extend(functions, own);
		json_decref(own);
	}
	json_object_set_new(object, "functions", functions);
}

static json_t *change_json(const struct comparison *comparison, const struct change *change)
{
	json_t *object = json_object();

	json_set_text(object, "name", change->name);
	tasks_write(object, change->tasks);
	json_set_text(object, "side", comparison->labels.at[change->side]);
	json_set_number(object, "ratio", change->ratio.value);
	json_set_number(object, "low", change->ratio.low);
	json_set_number(object, "high", change->ratio.high);
	json_set_text(object, "verdict", verdict_name(change->verdict));
	json_set_text(object, "reason", change->reason);
	json_set_number(object, "samples", (double)change->samples);
	if (change->metric == comparison->metric)
		json_object_set(object, "functions", change->functions ?: json_null());
	if (change->metric == count_metric) {
		json_object_set_new(object, "events", events_json(change));
		json_set_text(object, "instructions_verdict",
			      verdict_name(change->of_instructions));
		json_set_number(object, "placement", change->events ? change->placement : NAN);
	}
	if (change->metric != time_metric) {
		json_set_text(object, "metric", change->metric->name);
		json_set_number(object, "baseline", change->before);
		json_set_number(object, "value", change->after);
		json_set_number(object, "difference", change->difference.value);
		json_set_number(object, "difference_low", change->difference.low);
		json_set_number(object, "difference_high", change->difference.high);
		return object;
	}
	json_set_number(object, "baseline_ns", change->before);
	json_set_number(object, "side_ns", change->after);
	json_set_number(object, "change_ns", change_ns(change));
	json_set_number(object, "throughput_percent", 100 / change->ratio.value);
	json_object_set_new(object, "samples_to_settle", json_size(change->samples_to_settle));
	json_object_set_new(object, "screened", json_boolean(change->screened));
	json_set_number(object, "could_hide", change->could_hide);
	return object;
}

static json_t *geomean_json(const struct comparison *comparison, const struct geomean *mean)
{
	json_t *object = json_object();

	json_set_text(object, "group", mean->group);
	tasks_write(object, mean->tasks);
	json_set_text(object, "side", comparison->labels.at[mean->side]);
	json_set_number(object, "rows", (double)mean->nr_rows);
	json_set_number(object, "ratio", mean->ratio);
	json_set_number(object, "throughput_percent", 100 / mean->ratio);
	return object;
}

static json_t *tally_json(const struct comparison *comparison, size_t side)
{
	const struct tally tally = comparison_tally(comparison, side);
	json_t *object = json_object();

	json_set_text(object, "side", comparison->labels.at[side]);
	for (size_t i = 0; i < ARRAY_SIZE(tally.at); i++) {
		char *key = xstrdup(tally.at[i].name), *space = strchr(key, ' ');

		if (space)
			*space = '_';
		json_set_number(object, key, (double)tally.at[i].count);
		free(key);
	}
	return object;
}

void comparison_add_json(const struct comparison *comparison, json_t *object)
{
	const struct comparison *whole = comparison->whole ?: comparison;
	json_t *tallies = json_array();
	json_t *changes = json_array(), *others = json_array(), *geomeans = json_array();
	struct notices all = { 0 };

	for (size_t i = 0; i < comparison->nr_changes; i++)
		json_array_append_new(changes, change_json(comparison, &comparison->changes[i]));
	for (size_t i = 0; i < comparison->nr_others; i++)
		json_array_append_new(others, change_json(comparison, &comparison->others[i]));
	for (size_t i = 0; i < whole->nr_geomeans; i++)
		json_array_append_new(geomeans, geomean_json(whole, &whole->geomeans[i]));
	for (size_t side = 1; side < comparison->nr_sides; side++)
		json_array_append_new(tallies, tally_json(comparison, side));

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
	json_object_set_new(object, "tally", tallies);
	json_set_number(object, "left_out", (double)(whole->nr_rows - comparison->nr_rows));
	json_object_set_new(object, "comparisons", changes);
	if (comparison->metric == count_metric)
		add_functions(comparison, object);
	json_object_set_new(object, "metrics", others);
	json_object_set_new(object, "geomeans", geomeans);
}
