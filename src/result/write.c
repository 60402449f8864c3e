#include "result/derived.h"
#include "result/fields.h"
#include "result/metrics.h"
#include "result/store.h"
#include "result/unixbench.h"
#include "util/file.h"

#include <math.h>

static json_t *merged_json(const struct round *round)
{
	json_t *values = json_object();

	for (size_t i = 0; i < NR_METRICS; i++)
		if (metrics[i].key && !isnan(round->merged[i]))
			json_set_number(values, metrics[i].key, round->merged[i]);
	return values;
}

static json_t *round_json(const struct round *round)
{
	json_t *ops = json_array(), *elapsed_ns = json_array(), *getpid_ns = json_array();

	for (size_t i = 0; i < round->nr_batches; i++) {
		json_array_append_new(ops, json_number(round->batches[i].ops));
		json_array_append_new(elapsed_ns, json_number(round->batches[i].elapsed_ns));
		json_array_append_new(getpid_ns, json_number(round->batches[i].getpid_ns));
	}

	json_t *object = json_pack("{s:o, s:o}", "ops", ops, "elapsed_ns", elapsed_ns);

	if (!isnan(round_getpid_ns(round)))
		json_object_set(object, "getpid_ns", getpid_ns);
	json_decref(getpid_ns);
	if (round->counters)
		json_object_set(object, "counters", round->counters);
	if (round->latency)
		json_object_set(object, "latency", round->latency);
	if (round->profile)
		json_object_set(object, "profile", round->profile);
	if (round->sharing)
		json_object_set(object, "sharing", round->sharing);
	if (round->merged)
		json_object_set_new(object, "metrics", merged_json(round));
	if (!isnan(round->waiting))
		json_set_number(object, "waiting", round->waiting);
	return object;
}

static json_t *row_json(const struct result *result, const struct row *row)
{
	json_t *object = json_object(), *rounds = json_array();

	json_set_text(object, "name", row->name);
	tasks_write(object, row->tasks);
	json_set_text(object, "status", row_status_name(row->status));
	fields_write(object, row_fields, result, row);
	notices_write(object, &row->notices, row->name);
	for (size_t i = 0; i < row->nr_rounds; i++)
		json_array_append_new(rounds, round_json(&row->rounds[i]));
	json_object_set_new(object, "rounds", rounds);
	return object;
}

static json_t *versioned_object(void)
{
	return json_pack("{s:s, s:i}", "format", RESULT_FORMAT, "version", RESULT_VERSION);
}

static json_t *result_json(const struct result *result)
{
	json_t *object = versioned_object(), *rows = json_array();
	AUTO_NOTICES all = { 0 };

	fields_write(object, result_fields, result, result);
	notices_write(object, &result->notices, "result");
	result_notices(&all, result, NULL, NULL);
	json_object_set_new(object, "notices", notices_json(&all, NULL));
	for (size_t i = 0; i < result->nr_rows; i++)
		json_array_append_new(rows, row_json(result, &result->rows[i]));
	json_object_set_new(object, "results", rows);
	json_object_set_new(object, "indexes", ub_indexes_json(result));
	return object;
}

json_t *document_json(const struct document *doc, json_t *findings)
{
	if (!doc->paired)
		return result_json(doc->results);

	json_t *object = versioned_object(), *sides = json_array();

	json_object_update(object, findings);
	json_object_set(object, "timed", doc->timed);
	for (size_t i = 0; i < doc->nr_results; i++)
		json_array_append_new(sides, result_json(&doc->results[i]));
	json_object_set_new(object, "sides", sides);
	return object;
}

int document_save(const struct document *doc, json_t *findings, const char *path, struct error *err)
{
	AUTO_JSON *root = document_json(doc, findings);
	AUTO_FREE char *text = NULL;
	size_t length;
	FILE *out = xmemstream(&text, &length);

	json_print_dense(out, root);
	fclose(out);
	if (length > (size_t)MAX_RESULT_MIB << 20)
		say_warning("%s is larger than the %d MiB that syscost reads back", path,
			    MAX_RESULT_MIB);
	return replace_file(path, text, length, err);
}
