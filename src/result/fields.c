#include "result/fields.h"

#include "result/derived.h"
#include "result/metrics.h"
#include "result/profiles.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static json_t *latency_json(const struct result *result, const struct row *row)
{
	json_t *object = json_copy(row->latency);

	(void)result;
	if (!object)
		return json_null();
	json_set_number(object, "samples", row_latency_samples(row));
	for_each_metric(metric, METRIC_PERCENTILE)
		json_set_number(object, metric->key, metric_of_row(metric, row));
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

static json_t *getpid_json(const struct result *result, const struct row *row)
{
	const struct steadiness getpid = result->steadiness;

	(void)row;
	if (isnan(getpid.ns))
		return json_null();
	return json_pack("{so so so so}", "ns", json_number(getpid.ns), "low_ns",
			 json_number(getpid.low_ns), "high_ns", json_number(getpid.high_ns),
			 "slow_share", json_number(getpid.slow_share));
}

#define DERIVE(name, expression)                                                \
	static json_t *name(const struct result *result, const struct row *row) \
	{                                                                       \
		(void)result;                                                   \
		return expression;                                              \
	}

DERIVE(counters_json, row_counters_per_op(row) ?: json_null())
DERIVE(twin_ns, json_number(row_twin_difference_ns(result, row).value))
DERIVE(twin_low, json_number(row_twin_difference_ns(result, row).low))
DERIVE(twin_high, json_number(row_twin_difference_ns(result, row).high))
DERIVE(nr_rounds, json_number(row->nr_rounds ? (double)row->nr_rounds : NAN))
DERIVE(efficiency, json_number(row_efficiency(result, row)))
DERIVE(idle, json_number(metric_of_row(&metrics[AT_IDLE], row)))
DERIVE(slowest, json_number(metric_of_row(&metrics[AT_SLOWEST], row)))
DERIVE(fastest, json_number(metric_of_row(&metrics[AT_FASTEST], row)))
DERIVE(per_getpid, json_number(row->per_getpid.value))
DERIVE(per_getpid_low, json_number(row->per_getpid.low))
DERIVE(per_getpid_high, json_number(row->per_getpid.high))
DERIVE(filesystem, json_text(row->uses_files ? json_text_at(result->filesystem, "type") : NULL))

#define ROW(member, kind) \
	.key = #member, .type = TYPE_##kind, .offset = offsetof(struct row, member)
#define RESULT(member, kind) \
	.key = #member, .type = TYPE_##kind, .offset = offsetof(struct result, member)

const struct field row_fields[] = {
	{ ROW(run, SIZE) },
	{ ROW(reason, TEXT), .use = USE_KEPT | USE_CSV },
	{ ROW(ns_per_op, NUMBER), .range = { OP_NS_MIN, OP_NS_MAX } },
	{ ROW(low, NUMBER), .range = { OP_NS_MIN, OP_NS_MAX } },
	{ ROW(high, NUMBER), .range = { OP_NS_MIN, OP_NS_MAX } },
	{ ROW(ops_per_s, NUMBER), .range = { 1e-5, 1e18 } },
	{ "rate", .use = USE_CSV, .number = row_rate },
	{ ROW(unit, TEXT), .use = USE_KEPT | USE_CSV },
	{ ROW(work, NUMBER), .use = USE_KEPT, .range = { 0, 1e15 } },
	{ "ns_per_part", .use = USE_CSV, .number = row_ns_per_part },
	{ ROW(part, TEXT), .use = USE_KEPT | USE_CSV },
	{ ROW(parts, SIZE), .use = USE_KEPT },
	{ ROW(tsc_ghz, NUMBER), .range = { 0, 1000 } },
	{ "tsc_ticks_per_op", .use = USE_CSV, .number = row_tsc_ticks },
	{ ROW(twin, TEXT), .use = USE_CSV },
	{ "twin_difference", .value = twin_difference_json },
	{ "twin_difference_ns", .use = USE_CSV_ONLY, .value = twin_ns },
	{ "twin_low", .use = USE_CSV_ONLY, .value = twin_low },
	{ "twin_high", .use = USE_CSV_ONLY, .value = twin_high },
	{ "rounds", .use = USE_CSV_ONLY, .value = nr_rounds },
	{ ROW(cpus, TEXT), .use = USE_KEPT | USE_CSV },
	{ ROW(calls, TEXT), .use = USE_KEPT | USE_CSV },
	{ "filesystem", .use = USE_CSV_ONLY, .value = filesystem },
	{ "waiting", .number = row_waiting },
	{ "efficiency", .use = USE_CSV_LATE, .value = efficiency },
	{ "idle", .use = USE_CSV_LATE, .value = idle },
	{ "slowest_ops_per_s", .use = USE_CSV_LATE, .value = slowest },
	{ "fastest_ops_per_s", .use = USE_CSV_LATE, .value = fastest },
	{ "per_getpid", .use = USE_CSV_LATE, .value = per_getpid },
	{ "per_getpid_low", .use = USE_CSV_LATE, .value = per_getpid_low },
	{ "per_getpid_high", .use = USE_CSV_LATE, .value = per_getpid_high },
	{ ROW(repeats, SIZE) },
	{ ROW(source, TEXT), .use = USE_KEPT },
	{ ROW(method, TEXT), .use = USE_KEPT },
	{ ROW(deferred, FLAG), .use = USE_KEPT },
	{ ROW(control, FLAG), .use = USE_KEPT },
	{ ROW(aside, FLAG), .use = USE_KEPT },
	{ ROW(uses_files, FLAG), .use = USE_KEPT },
	{ "counters_per_op", .value = counters_json },
	{ ROW(counters_missing, OBJECT) },
	{ ROW(latency, OBJECT), .value = latency_json },
	{ "profile", .value = profile_summary },
	{ ROW(count, OBJECT) },
	{ ROW(facts, OBJECT) },
	{ 0 },
};

const struct field result_fields[] = {
	{ RESULT(label, TEXT) },
	{ RESULT(started, TEXT), .use = USE_KEPT },
	{ RESULT(command, TEXT), .use = USE_KEPT },
	{ RESULT(partial, FLAG) },
	{ RESULT(emulated, FLAG) },
	{ RESULT(counted, FLAG), .use = USE_KEPT },
	{ RESULT(seed, NUMBER), .range = { 0, 0x1p64 } },
	{ RESULT(pace, OBJECT), .use = USE_KEPT },
	{ RESULT(adaptive, FLAG) },
	{ RESULT(budget_s, NUMBER), .range = { 0, 1e9 } },
	{ "getpid", .value = getpid_json },
	{ RESULT(tool, OBJECT), .use = USE_KEPT },
	{ RESULT(side, OBJECT), .use = USE_KEPT },
	{ RESULT(host, OBJECT), .use = USE_KEPT },
	{ RESULT(filesystem, OBJECT), .use = USE_KEPT },
	{ RESULT(imported, OBJECT) },
	{ RESULT(code, OBJECT), .use = USE_KEPT },
	{ RESULT(patch, OBJECT) },
	{ 0 },
};

#define MEMBER(type, record) (*(type *)((char *)(record) + field->offset))
#define STORED(type, record) (*(type const *)((const char *)(record) + field->offset))

static void field_read(struct reader *reader, const struct field *field, const json_t *object,
		       void *record)
{
	if (field->type == TYPE_TEXT)
		MEMBER(char *, record) = read_text(reader, object, field->key);
	else if (field->type == TYPE_FLAG)
		MEMBER(bool, record) = read_flag(reader, object, field->key);
	else if (field->type == TYPE_NUMBER)
		MEMBER(double, record) = read_number(reader, object, field->key, field->range);
	else if (field->type == TYPE_SIZE)
		MEMBER(unsigned int, record) = read_count(reader, object, field->key);
	else if (field->type == TYPE_OBJECT)
		MEMBER(json_t *, record) = read_object(reader, object, field->key);
}

json_t *field_json(const struct field *field, const struct result *result, const void *record)
{
	if (field->value)
		return field->value(result, record);
	if (field->number)
		return json_number(field->number(record));
	if (field->type == TYPE_TEXT)
		return json_text(STORED(char *, record));
	if (field->type == TYPE_FLAG)
		return json_boolean(STORED(bool, record));
	if (field->type == TYPE_NUMBER)
		return json_number(STORED(double, record));
	if (field->type == TYPE_SIZE)
		return json_size(STORED(unsigned int, record));
	return json_incref(STORED(json_t *, record)) ?: json_null();
}

void fields_read(struct reader *reader, const struct field *fields, const json_t *object,
		 void *record)
{
	for (const struct field *field = fields; field->key; field++)
		field_read(reader, field, object, record);
}

void fields_write(json_t *object, const struct field *fields, const struct result *result,
		  const void *record)
{
	for (const struct field *field = fields; field->key; field++)
		if (field->use != USE_CSV_ONLY)
			json_object_set_new(object, field->key, field_json(field, result, record));
}

void fields_copy_kept(const struct field *fields, void *to, const void *from)
{
	struct error ignored;

	for (const struct field *field = fields; field->key; field++) {
		if (!(field->use & USE_KEPT))
			continue;

		AUTO_JSON *object = json_pack("{so}", field->key, field_json(field, NULL, from));

		field_read(&(struct reader){ .err = &ignored }, field, object, to);
	}
}

void fields_free(const struct field *fields, void *record)
{
	for (const struct field *field = fields; field->key; field++) {
		if (field->type == TYPE_TEXT)
			free(MEMBER(char *, record));
		if (field->type == TYPE_OBJECT)
			json_decref(MEMBER(json_t *, record));
	}
}

const struct field *field_named(const struct field *fields, const char *path)
{
	const size_t length = strcspn(path, ".");

	for (const struct field *field = fields; field->key; field++)
		if (!strncmp(field->key, path, length) && !field->key[length])
			return field;
	return NULL;
}

json_t *fields_at(const struct field *fields, const void *record, const char *path)
{
	const struct field *field = field_named(fields, path);
	const char *dot = strchr(path, '.');
	AUTO_JSON *whole = field ? field_json(field, NULL, record) : NULL;

	return json_incref(dot ? json_at(whole, dot + 1) : whole);
}
