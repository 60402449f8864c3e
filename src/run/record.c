#include "run/record.h"

#include "util/cpus.h"
#include "worker/latency.h"
#include "worker/own.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define MAX_PLAUSIBLE 1e15

static void start_row(struct result *result, const struct planned_row *planned)
{
	const struct bench *bench = planned->bench;
	struct row *row = result_add_row(result, bench->name, planned->tasks);

	row->deferred = bench->flags & BENCH_DEFERRED;
	row->uses_files = bench->flags & BENCH_FILES;
	row->control = bench->flags & BENCH_CONTROL;
	row->aside = bench->flags & BENCH_ASIDE;
	if (!result->counted)
		row->method = xstrdup(planned->window ? "window" : "batches");
	row->calls = xstrdup(bench->calls);
	row->source = own_of(bench) ? xstrdup(own_of(bench)->source) : NULL;
	row->unit = xstrdup(bench->unit);
	row->part = xstrdup(bench->part);
	row->parts = bench->parts;
	row->twin = xstrdup(bench->twin);
	if (bench->unit)
		row->work = bench->work;
}

void record_effort(struct result *result, const struct plan *plan)
{
	result->adaptive = plan->pace.adaptive;
	if (plan->pace.budget_ns)
		result->budget_s = (double)plan->pace.budget_ns / NS_PER_S;
}

void record_start(struct document *doc, const struct plan *plan)
{
	const time_t now = time(NULL);
	char started[32];
	struct tm utc;

	strftime(started, sizeof(started), "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
	doc->paired = plan->nr_sides > 1;
	for (size_t i = 0; i < plan->nr_sides; i++) {
		struct result *result = document_add_result(doc);

		result->label = xstrdup(plan->sides[i].label);
		result->started = xstrdup(started);
		result->seed = (double)plan->seed;
		if (!plan->counting)
			result->pace = json_pack(
				"{so so}", "batch_ms",
				json_number((double)plan->pace.batch_ns / NS_PER_MS), "deferred_ms",
				json_number((double)plan->pace.deferred_ns / NS_PER_MS));
		result->counted = plan->counting;
		record_effort(result, plan);
		result->emulated = plan->sides[i].emulated && !plan->counting;
		result->side = json_incref(plan->sides[i].description);
		result->patch = json_incref(plan->sides[i].patch);
		for (size_t j = 0; j < plan->nr_rows; j++)
			start_row(result, &plan->rows[j]);
	}
}

static bool plausible(double value)
{
	return value > 0 && value < MAX_PLAUSIBLE;
}

/* Copies the members that are text, and if asked those that are numbers. */
static void merge_plain(json_t **into, json_t *from, bool numbers_too)
{
	const char *key;
	json_t *value;

	json_object_foreach(from, key, value) {
		if (!json_is_string(value) && !(numbers_too && json_is_number(value)))
			continue;
		if (!*into)
			*into = json_object();
		json_object_set(*into, key, value);
	}
}

/* A total is kept only if every batch of the round has its part. */
static void add_counters(struct round *round, json_t *counters)
{
	json_t *totals = json_object(), *value;
	const char *key;

	json_object_foreach(counters, key, value) {
		const double before = round->nr_batches ? json_number_at(round->counters, key) : 0;
		const double total =
			before + (json_is_number(value) ? json_number_value(value) : NAN);

		if (total == 0 || plausible(total))
			json_set_number(totals, key, total);
	}
	json_decref(round->counters);
	round->counters = json_object_size(totals) ? json_incref(totals) : NULL;
	json_decref(totals);
}

/* The mean of the round's windows. */
static void add_sharing(struct round *round, json_t *sharing)
{
	const double before = (double)round->nr_batches;
	const char *key;
	json_t *value;

	json_object_foreach(sharing, key, value) {
		const double now = json_is_number(value) ? json_number_value(value) : NAN;
		const double sum =
			now + (before > 0 ? before * json_number_at(round->sharing, key) : 0);

		round->sharing = round->sharing ?: json_object();
		if (sum == 0 || plausible(sum))
			json_set_number(round->sharing, key, sum / (before + 1));
	}
}

int record_batch(struct row *row, struct round *round, const json_t *reply)
{
	const double ops = json_number_at(reply, "ops");
	const double elapsed_ns = json_number_at(reply, "elapsed_ns");

	if (!plausible(ops) || !plausible(elapsed_ns))
		return -1;
	add_counters(round, json_at(reply, "counters"));
	add_sharing(round, json_at(reply, "sharing"));
	merge_plain(&row->counters_missing, json_at(reply, "counters_missing"), false);
	round_add_batch(round, ops, elapsed_ns);
	if (plausible(json_number_at(reply, "getpid_ns")))
		round->batches[round->nr_batches - 1].getpid_ns =
			rint(100 * json_number_at(reply, "getpid_ns")) / 100;
	return 0;
}

void record_counters(struct round *round, const struct round *counted)
{
	const char *key;
	json_t *value;

	json_decref(round->counters);
	round->counters = counted->counters ? json_object() : NULL;
	json_object_foreach(counted->counters, key, value)
		json_set_number(round->counters, key,
				json_number_value(value) * round_total(round).ops /
					round_total(counted).ops);
}

int record_latency(struct round *round, json_t *reply)
{
	const json_t *buckets = json_at(reply, "buckets"), *counts = json_at(reply, "counts");
	double last = -1;

	for (size_t i = 0; i < json_array_size(buckets); i++) {
		const double bucket = json_number_at_index(buckets, i);

		if (bucket < last + 1 || bucket >= LATENCY_BUCKETS ||
		    !plausible(json_number_at_index(counts, i)))
			return -1;
		last = bucket;
	}
	if (last < 0 || !plausible(json_number_at(reply, "tsc_ghz")))
		return -1;
	round->latency = json_incref(reply);
	return 0;
}

/* Until now a round's latency is the worker's reply, with buckets of TSC ticks. */
static void place_buckets(struct round *round, const size_t *places)
{
	json_t *reply = round->latency, *buckets = json_array(), *bucket;
	size_t i;

	json_array_foreach(json_at(reply, "buckets"), i, bucket)
		json_array_append_new(
			buckets, json_number((double)places[(size_t)json_number_value(bucket)]));
	round->latency =
		json_pack("{so sO}", "buckets", buckets, "counts", json_at(reply, "counts"));
	json_decref(reply);
}

void record_histogram(struct row *row)
{
	double counts[LATENCY_BUCKETS] = { 0 }, max_ticks = 0, timer_ticks = 0, tsc_ghz = 0;
	size_t places[LATENCY_BUCKETS];

	if (!row->nr_rounds || !row->rounds[0].latency)
		return;
	for (size_t i = 0; i < row->nr_rounds; i++) {
		const json_t *reply = row->rounds[i].latency, *buckets = json_at(reply, "buckets");

		for (size_t j = 0; j < json_array_size(buckets); j++)
			counts[(size_t)json_number_at_index(buckets, j)] +=
				json_number_at_index(json_at(reply, "counts"), j);
		max_ticks = fmax(max_ticks, (double)message_count(reply, "max_ticks", 1L << 50));
		timer_ticks += (double)message_count(reply, "timer_ticks", 1L << 50);
		tsc_ghz += json_number_at(reply, "tsc_ghz");
	}

	const double tick_ns = (double)row->nr_rounds / tsc_ghz;
	json_t *histogram = json_array();

	for (size_t i = 0; i < LATENCY_BUCKETS; i++) {
		places[i] = json_array_size(histogram);
		if (counts[i] > 0)
			json_array_append_new(
				histogram,
				json_pack("[ffo]", (double)latency_bucket_start(i) * tick_ns,
					  (double)latency_bucket_start(i + 1) * tick_ns,
					  json_number(counts[i])));
	}
	for (size_t i = 0; i < row->nr_rounds; i++)
		place_buckets(&row->rounds[i], places);
	row->latency = json_pack("{sf sf so}", "timer_ns", timer_ticks / tsc_ghz, "max_ns",
				 max_ticks * tick_ns, "histogram", histogram);
}

void record_profile(struct row *row, struct round *round, const json_t *reply)
{
	const char *missing = json_text_at(reply, "missing"), *name;
	json_t *samples = json_object(), *value;

	json_object_foreach(json_at(reply, "samples"), name, value)
		if (plausible(json_number_value(value)))
			json_object_set(samples, name, value);
	if (missing)
		notices_add(&row->notices, NOTICE_NO_PROFILE, "no profile: %s", missing);
	else if (json_object_size(samples))
		round->profile =
			json_pack("{so sI sO}", "event", json_text(json_text_at(reply, "event")),
				  "cpus", (json_int_t)(message_count(reply, "cpus", MAX_CPUS) ?: 1),
				  "samples", samples);
	json_decref(samples);
}

void record_opening(struct row *row, const json_t *reply)
{
	if (!row->cpus)
		row->cpus = xstrdup(json_text_at(reply, "cpus"));
}

void record_closing(struct row *row, struct round *round, const json_t *reply)
{
	const double tsc_ghz = json_number_at(reply, "tsc_ghz");

	merge_plain(&row->facts, json_at(reply, "facts"), true);
	notices_read(&row->notices, reply);
	if (round && json_number_at(reply, "waiting") >= 0)
		round->waiting = fmin(json_number_at(reply, "waiting"), 1);
	if (plausible(tsc_ghz))
		row->tsc_ghz = tsc_ghz;
}

void record_refusal(struct row *row, const json_t *reply, bool worked)
{
	row_abandon(row, reply_is(reply, WIRE_SKIPPED) && !worked ? ROW_SKIPPED : ROW_FAILED,
		    json_text_at(reply, "reason"));
}
