/* From JSON to the model, refusing what no measurement could have produced. */
#include "result/code.h"
#include "result/derived.h"
#include "result/fields.h"
#include "result/metrics.h"
#include "result/patch.h"
#include "result/profiles.h"
#include "result/store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A batch takes at most eleven days. */
static const struct range batch_ops = { 1e-6, 1e15 };
static const struct range batch_ns = { 1e-3, 1e15 };
static const struct range any_ns = { 0, 1e15 };
static const struct range tally = { 0, 1e18 };

static void read_batches(struct reader *reader, const json_t *object, struct row *row,
			 struct round *round)
{
	const json_t *ops = read_typed(reader, object, "ops", JSON_ARRAY);
	const json_t *elapsed = read_typed(reader, object, "elapsed_ns", JSON_ARRAY);
	const json_t *getpid = read_typed(reader, object, "getpid_ns", JSON_ARRAY);

	if (getpid && json_array_size(getpid) != json_array_size(ops))
		reader_fail(reader, "\"ops\" and \"getpid_ns\" differ in length: %zu and %zu",
			    json_array_size(ops), json_array_size(getpid));
	if (!ops || !elapsed)
		reader_fail(reader, "a round needs the lists \"ops\" and \"elapsed_ns\"");
	if (json_array_size(ops) != json_array_size(elapsed))
		reader_fail(reader, "\"ops\" and \"elapsed_ns\" differ in length: %zu and %zu",
			    json_array_size(ops), json_array_size(elapsed));
	for (size_t i = 0; i < json_array_size(ops) && !reader->failed; i++) {
		struct batch batch = { 0 };

		batch.ops = need_number(reader, json_array_get(ops, i), "ops", batch_ops);
		batch.elapsed_ns =
			need_number(reader, json_array_get(elapsed, i), "elapsed_ns", batch_ns);

		const double ns = batch_ns_per_op(row, batch);

		if (ns < OP_NS_MIN || ns > OP_NS_MAX)
			reader_fail(reader, "%g operations in %g ns is absurd", batch.ops,
				    batch.elapsed_ns);
		round_add_batch(round, batch.ops, batch.elapsed_ns);
		if (getpid && !json_is_null(json_array_get(getpid, i)))
			round->batches[i].getpid_ns = need_number(reader, json_array_get(getpid, i),
								  "getpid_ns", batch_ns);
	}
}

static void check_round_latency(struct reader *reader, const struct row *row, const json_t *latency)
{
	const json_t *buckets = read_typed(reader, latency, "buckets", JSON_ARRAY);
	const json_t *counts = read_typed(reader, latency, "counts", JSON_ARRAY);
	struct range places = { 0,
				(double)json_array_size(json_at(row->latency, "histogram")) - 1 };

	for (size_t i = 0; i < json_array_size(buckets); i++) {
		places.min = need_number(reader, json_array_get(buckets, i), "buckets", places);
		need_number(reader, json_array_get(counts, i), "counts", tally);
	}
}

static void read_merged(struct reader *reader, const json_t *object, const struct row *row,
			struct round *round)
{
	const json_t *values = read_typed(reader, object, "metrics", JSON_OBJECT);
	double *merged = values ? xcalloc(NR_METRICS, sizeof(*merged)) : NULL;

	for (size_t i = 0; merged && i < NR_METRICS; i++)
		merged[i] = metrics[i].key ? read_number(reader, values, metrics[i].key, tally)
					   : metric_of_round(&metrics[i], row, round);
	round->merged = merged;
}

static void read_round(struct reader *reader, const json_t *object, struct row *row)
{
	struct round *round = row_add_round(row);
	const char *key;
	json_t *value;

	read_batches(reader, object, row, round);
	round->counters = read_object(reader, object, "counters");
	json_object_foreach(round->counters, key, value)
		read_number(reader, round->counters, key, tally);
	round->latency = read_object(reader, object, "latency");
	check_round_latency(reader, row, round->latency);
	round->profile = read_object(reader, object, "profile");
	profile_check(reader, round->profile);
	round->sharing = read_object(reader, object, "sharing");
	json_object_foreach(round->sharing, key, value)
		read_number(reader, round->sharing, key, tally);
	round->waiting = read_number(reader, object, "waiting", (struct range){ 0, 1 });
	read_merged(reader, object, row, round);
	reader_locate(reader, "round %zu", row->nr_rounds);
}

static void read_later_rounds(struct reader *reader, size_t place, struct row *row)
{
	for (json_t *round;
	     !reader->failed && (round = outline_next_round(reader->outline, &place));) {
		read_round(reader, round, row);
		json_decref(round);
	}
	if (reader->outline->broken)
		reader_fail(reader, "its rounds are not valid JSON");
}

static void read_rounds(struct reader *reader, const json_t *object, struct row *row)
{
	const json_t *rounds = read_typed(reader, object, "rounds", JSON_ARRAY);

	for (size_t i = 0; i < json_array_size(rounds) && !reader->failed; i++) {
		const json_t *round = json_array_get(rounds, i);

		if (reader->outline && i == 1 && json_is_integer(round))
			read_later_rounds(reader, (size_t)json_integer_value(round), row);
		else
			read_round(reader, round, row);
	}
}

static void check_latency(struct reader *reader, const json_t *latency)
{
	const json_t *histogram = read_typed(reader, latency, "histogram", JSON_ARRAY);
	double previous_ns = 0;

	read_number(reader, latency, "timer_ns", any_ns);
	read_number(reader, latency, "max_ns", any_ns);
	for (size_t i = 0; i < json_array_size(histogram) && !reader->failed; i++) {
		const json_t *bucket = json_array_get(histogram, i);
		const double from_ns =
			need_number(reader, json_array_get(bucket, 0), "from_ns", any_ns);
		const double to_ns =
			need_number(reader, json_array_get(bucket, 1), "to_ns", any_ns);

		need_number(reader, json_array_get(bucket, 2), "count", tally);
		if (from_ns < previous_ns || to_ns < from_ns)
			reader_fail(reader, "the buckets do not ascend");
		reader_locate(reader, "latency bucket %zu", i + 1);
		previous_ns = from_ns;
	}
}

static enum row_status read_status(struct reader *reader, const json_t *object)
{
	const char *name = json_string_value(read_typed(reader, object, "status", JSON_STRING));

	for (enum row_status status = ROW_MEASURED; status <= ROW_FAILED; status++)
		if (!name || !strcmp(name, row_status_name(status)))
			return status;
	reader_fail(reader, "\"status\" should be measured, skipped or failed, not '%.80s'", name);
	return ROW_FAILED;
}

static bool disagree(double stated, double computed)
{
	return fabs(stated / computed - 1) > 0.01;
}

/* The rounds outrank the time, and the time outranks the throughput. */
static void settle_figures(struct reader *reader, struct row *row)
{
	const double stated_ns = row->ns_per_op, stated_per_s = row->ops_per_s;

	if (row->nr_rounds) {
		row_summarise(row);
		if (disagree(stated_ns, row->ns_per_op))
			notices_add(&row->notices, "recomputed",
				    "the file's ns_per_op did not follow from its rounds, and "
				    "was computed anew");
		return;
	}
	if (isnan(stated_ns))
		row->ns_per_op = row_tasks(row) * 1e9 / stated_per_s;
	if (isnan(stated_per_s) || disagree(stated_per_s, row_tasks(row) * 1e9 / row->ns_per_op))
		row->ops_per_s = row_tasks(row) * 1e9 / row->ns_per_op;
	if (disagree(stated_per_s, row->ops_per_s))
		notices_add(&row->notices, "recomputed",
			    "the file's ops_per_s did not follow from its "
			    "ns_per_op, and was computed anew");
	if (row->ns_per_op < OP_NS_MIN || row->ns_per_op > OP_NS_MAX)
		reader_fail(reader, "\"ops_per_s\" is absurd: %g", stated_per_s);
	if (row->low > row->ns_per_op || row->high < row->ns_per_op)
		reader_fail(reader, "the time, %g ns, lies outside its interval, %g to %g",
			    row->ns_per_op, row->low, row->high);
	if (isnan(row->low) || isnan(row->high) || isnan(row->ns_per_op))
		row->low = row->high = NAN;
}

static void check_unique(struct reader *reader, const struct result *result, const struct row *row)
{
	for (const struct row *other = result->rows; other != row; other++)
		if (same_tasks(other->tasks, row->tasks) && other->run == row->run &&
		    !strcmp(other->name, row->name))
			reader_fail(reader, "it is listed twice");
}

static void read_row(struct reader *reader, const json_t *object, struct result *result)
{
	const char *name = json_text_at(object, "name");

	if (!name || !*name) {
		reader_fail(reader, "entry %zu of \"results\" has no \"name\"",
			    result->nr_rows + 1);
		return;
	}

	const unsigned int copies = read_count(reader, object, "copies");
	const unsigned int threads = read_count(reader, object, "threads");
	const bool threaded =
		threads > 1 || (threads && copies < 2 && json_true_at(object, "threaded"));
	struct row *row =
		result_add_row(result, name, threaded ? as_threads(threads) : as_copies(copies));

	if (copies > 1 && threads > 1)
		reader_fail(reader, "it has both several copies and several threads");
	row->status = read_status(reader, object);
	fields_read(reader, row_fields, object, row);
	read_notices(reader, object, &row->notices);
	check_latency(reader, row->latency);
	count_check(reader, row->count);
	code_check_count(reader, result->code, row->count);
	read_rounds(reader, object, row);
	check_unique(reader, result, row);
	if (row->status != ROW_MEASURED)
		row_abandon(row, row->status, row->reason);
	else if (!reader->failed)
		settle_figures(reader, row);
	if (result->counted ? row_has_time(row) : row->count != NULL)
		reader_fail(reader,
			    "a result has counts if it says \"counted\", and otherwise times");
	if (row->status == ROW_MEASURED && !row_has_figure(row) && !result->partial)
		reader_fail(reader, "it is marked as measured, but has %s",
			    result->counted ? "no count" : "no rounds and no time");
	reader_locate(reader, "%s", name);
}

static void read_result(struct reader *reader, const json_t *object, struct result *result)
{
	const json_t *rows = read_typed(reader, object, "results", JSON_ARRAY);

	if (!rows)
		reader_fail(reader, "it has no \"results\"");
	if (json_array_size(rows) > MAX_RESULT_ROWS)
		reader_fail(reader, "it has more than the limit of %d rows", MAX_RESULT_ROWS);
	fields_read(reader, result_fields, object, result);
	code_check(reader, result->code);
	patch_check(reader, result->patch);
	result_note_emulation(result);
	read_notices(reader, object, &result->notices);
	for (size_t i = 0; i < json_array_size(rows) && !reader->failed; i++)
		read_row(reader, json_array_get(rows, i), result);
	result_summarise(result);
}

static void read_sides(struct reader *reader, const json_t *root, struct document *doc)
{
	const json_t *sides = read_typed(reader, root, "sides", JSON_ARRAY);

	doc->paired = true;
	doc->timed = read_object(reader, root, "timed");
	doc->series = read_flag(reader, root, "series");
	doc->threshold = read_number(reader, root, "threshold", (struct range){ 0, 1 });
	if (json_array_size(sides) < 2 || json_array_size(sides) > MAX_RESULT_SIDES)
		reader_fail(reader, "\"sides\" should hold from 2 to %d results, but holds %zu",
			    MAX_RESULT_SIDES, json_array_size(sides));
	for (size_t i = 0; i < json_array_size(sides) && !reader->failed; i++) {
		read_result(reader, json_array_get(sides, i), document_add_result(doc));
		if (doc->results[i].counted != doc->results[0].counted)
			reader_fail(reader, "one side holds counts, and another times");
		reader_locate(reader, "side %zu", i + 1);
	}
}

static void check_format(struct reader *reader, const json_t *root)
{
	const char *format = json_text_at(root, "format");
	const double version = json_number_at(root, "version");

	if (json_at(root, "comparisons") && !json_at(root, "sides"))
		reader_fail(reader, "it holds a comparison without the measurements; give the "
				    "files that were compared");
	if (!format || strcmp(format, RESULT_FORMAT))
		reader_fail(reader, "it is JSON, but not a syscost result: \"format\" is not "
				    "\"" RESULT_FORMAT "\"");
	if (version > RESULT_VERSION)
		reader_fail(reader,
			    "it has format version %g, newer than the %d that this syscost reads; "
			    "update syscost",
			    version, RESULT_VERSION);
	if (version != RESULT_VERSION)
		reader_fail(reader, "\"version\" should be the number %d", RESULT_VERSION);
}

int document_from_json(struct document *doc, const json_t *root, struct outline *outline,
		       struct error *err)
{
	struct reader reader = { .err = err, .outline = outline };

	*doc = (struct document){ .threshold = NAN };
	check_format(&reader, root);
	if (json_at(root, "sides"))
		read_sides(&reader, root, doc);
	else
		read_result(&reader, root, document_add_result(doc));
	if (reader.failed)
		document_free(doc);
	return reader.failed ? -1 : 0;
}
