#include "import/import.h"

#include "result/unixbench.h"

#include <math.h>

/* Takes the value's reference. */
static void supply(json_t *object, const char *key, json_t *value)
{
	if (!json_object_get(object, key))
		json_object_set(object, key, value);
	json_decref(value);
}

/* The first release had warnings without codes. These are the ones whose code is acted on. */
static const char *const openings[][2] = {
	{ "the load average is ", NOTICE_LOAD },
	{ "steal time is ", NOTICE_STEAL },
	{ "the hypervisor stole ", NOTICE_STEAL },
	{ "the kernel did not count ", NOTICE_PARTS },
	{ "the report does not say how many copies ran", NOTICE_COPIES_UNKNOWN },
};

static void supply_notices(json_t *object, const char *scope)
{
	json_t *notices = json_array(), *text;
	size_t i;

	json_array_foreach(json_at(object, "warnings"), i, text) {
		const char *code = NOTICE_OTHER;

		for (size_t j = 0; j < ARRAY_SIZE(openings); j++)
			if (text_starts(json_string_value(text), openings[j][0]))
				code = openings[j][1];
		json_array_append_new(notices, json_pack("{ss ss sO}", "code", code, "scope", scope,
							 "text", text));
	}
	supply(object, "notices", notices);
}

/* The first release's `run` had three paces, and each its own number of batches in a round. */
static void supply_pace(json_t *result, const json_t *row)
{
	static const double paces[][3] = { { 15, 1, 30 }, { 5, 0.5, 30 }, { 3, 0.2, 8 } };
	const json_t *times = json_at(json_array_get(json_at(row, "rounds"), 0), "elapsed_ns");
	double least_ms = INFINITY;

	for (size_t i = 0; i < json_array_size(times); i++)
		least_ms = fmin(least_ms, json_number_at_index(times, i) / 1e6);
	/* Long operations had fewer batches, which could pass for another pace. */
	for (size_t i = 0; i < ARRAY_SIZE(paces); i++)
		if ((double)json_array_size(times) == paces[i][0] && least_ms > paces[i][1] / 4 &&
		    least_ms < paces[i][1] * 4)
			supply(result, "pace",
			       json_pack("{so so}", "batch_ms", json_number(paces[i][1]),
					 "deferred_ms", json_number(paces[i][2])));
}

/* Only a window counts parts of operations. */
static void supply_method(json_t *row)
{
	const double ops =
		json_number_at_index(json_at(json_array_get(json_at(row, "rounds"), 0), "ops"), 0);

	if (ops > 0)
		supply(row, "method",
		       json_string(json_number_at(row, "copies") > 1 || ops != floor(ops)
					   ? "window"
					   : "batches"));
}

/* Release 0.2.0 did not find out which rows depend on its build, so all of them may. */
static void supply_count_method(json_t *result)
{
	json_t *side = json_at(result, "side"), *row;
	size_t i;

	if (!json_true_at(result, "counted") || json_at(side, "count_method") ||
	    !text_is(json_text_at(result, "tool.version"), "0.2.0"))
		return;
	json_set_number(side, "count_method", 1);
	json_array_foreach(json_at(result, "results"), i, row)
		supply(json_at(row, "count"), "program",
		       json_sprintf("%s 0.2.0 by %s",
				    json_true_at(result, "tool.static") ? "static" : "dynamic",
				    json_text_at(result, "tool.compiler")
					    ?: "an unknown compiler"));
}

static void upgrade_row(json_t *row)
{
	const char *name = json_text_at(row, "name") ?: "";
	const struct ub_test *test = ub_test_named(name);

	supply_notices(row, name);
	supply(row, "control", json_boolean(text_starts(name, "control/")));
	supply(row, "aside", json_boolean(test && test->kind == UB_EXTRA));
}

static void upgrade_result(json_t *result, bool alone)
{
	json_t *row;
	size_t i;

	supply_notices(result, "result");
	supply_count_method(result);
	if (json_at(result, "host.warnings"))
		supply_notices(json_at(result, "host"), "host");
	json_array_foreach(json_at(result, "results"), i, row) {
		upgrade_row(row);
		if (json_at(result, "tool"))
			supply_method(row);
		if (alone && json_at(result, "tool"))
			supply_pace(result, row);
	}
}

void result_upgrade(json_t *root)
{
	json_t *side;
	size_t i;

	upgrade_result(root, true);
	json_array_foreach(json_at(root, "sides"), i, side)
		upgrade_result(side, false);
}
