#include "result/derived.h"
#include "result/store.h"

#include <math.h>

static void set_shared(json_t *object, const char *key, json_t *value)
{
	json_object_set(object, key, value ? value : json_null());
}

static void set_count(json_t *object, const char *key, unsigned int count)
{
	json_set_number(object, key, count ? (double)count : NAN);
}

static json_t *round_json(const struct round *round)
{
	json_t *ops = json_array(), *elapsed_ns = json_array();

	for (size_t i = 0; i < round->nr_batches; i++) {
		json_array_append_new(ops, json_number(round->batches[i].ops));
		json_array_append_new(elapsed_ns, json_number(round->batches[i].elapsed_ns));
	}

	json_t *object = json_pack("{s:o, s:o}", "ops", ops, "elapsed_ns", elapsed_ns);

	if (round->counters)
		set_shared(object, "counters", round->counters);
	return object;
}

static json_t *latency_json(const struct row *row)
{
	json_t *object = json_copy(row->latency);

	if (!object)
		return json_null();
	json_set_number(object, "samples", row_latency_samples(row));
	for (size_t i = 0; i < NR_PERCENTILES; i++)
		json_set_number(object, percentiles[i].key,
				row_latency_ns(row, percentiles[i].fraction));
	return object;
}

static json_t *twin_difference_json(const struct result *result, const struct row *row)
{
	const struct estimate ns = row_twin_difference_ns(result, row);

	if (isnan(ns.value))
		return json_null();
	return json_pack("{s:o, s:o, s:o}", "ns", json_number(ns.value), "low", json_number(ns.low),
			 "high", json_number(ns.high));
}

static void set_details(json_t *object, const struct result *result, const struct row *row)
{
	json_t *counters = row_counters_per_op(row);

	json_object_set_new(object, "control", json_boolean(row->control));
	json_object_set_new(object, "aside", json_boolean(row->aside));
	json_set_text(object, "calls", row->calls);
	json_set_text(object, "cpus", row->cpus);
	json_object_set_new(object, "deferred", json_boolean(row->deferred));
	json_object_set_new(object, "uses_files", json_boolean(row->uses_files));
	json_set_text(object, "unit", row->unit);
	json_set_number(object, "work", row->work > 0 ? row->work : NAN);
	json_set_number(object, "rate", row_rate(row));
	json_set_text(object, "part", row->part);
	set_count(object, "parts", row->parts);
	json_set_number(object, "ns_per_part", row_ns_per_part(row));
	json_set_number(object, "tsc_ghz", row->tsc_ghz > 0 ? row->tsc_ghz : NAN);
	json_set_number(object, "tsc_ticks_per_op", row_tsc_ticks(row));
	json_set_text(object, "twin", row->twin);
	json_object_set_new(object, "twin_difference", twin_difference_json(result, row));
	set_shared(object, "counters_per_op", counters);
	set_shared(object, "counters_missing", row->counters_missing);
	json_object_set_new(object, "latency", latency_json(row));
	set_shared(object, "facts", row->facts);
	json_object_set_new(object, "warnings", json_words(&row->warnings));
	json_decref(counters);
}

static json_t *row_json(const struct result *result, const struct row *row)
{
	json_t *object = json_object(), *rounds = json_array();

	json_set_text(object, "name", row->name);
	set_count(object, "copies", row->copies);
	set_count(object, "run", row->run);
	json_set_text(object, "status", row_status_name(row->status));
	json_set_text(object, "reason", row->reason);
	json_set_number(object, "ns_per_op", row->ns_per_op);
	json_set_number(object, "low", row->low);
	json_set_number(object, "high", row->high);
	json_set_number(object, "ops_per_s", row->ops_per_s);
	set_details(object, result, row);
	for (size_t i = 0; i < row->nr_rounds; i++)
		json_array_append_new(rounds, round_json(&row->rounds[i]));
	json_object_set_new(object, "rounds", rounds);
	return object;
}

json_t *versioned_object(void)
{
	return json_pack("{s:s, s:i}", "format", RESULT_FORMAT, "version", RESULT_VERSION);
}

json_t *result_json(const struct result *result)
{
	json_t *object = versioned_object(), *rows = json_array();

	json_set_text(object, "label", result->label);
	json_set_text(object, "started", result->started);
	json_object_set_new(object, "partial", json_boolean(result->partial));
	json_object_set_new(object, "emulated", json_boolean(result->emulated));
	json_set_number(object, "seed", result->seed);
	set_shared(object, "tool", result->tool);
	set_shared(object, "side", result->side);
	set_shared(object, "host", result->host);
	set_shared(object, "filesystem", result->filesystem);
	set_shared(object, "imported", result->imported);
	json_object_set_new(object, "warnings", json_words(&result->warnings));
	for (size_t i = 0; i < result->nr_rows; i++)
		json_array_append_new(rows, row_json(result, &result->rows[i]));
	json_object_set_new(object, "results", rows);
	return object;
}
