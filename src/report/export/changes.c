/* The fields of a change, for each kind of metric. */
#include "analysis/metrics/instructions.h"
#include "analysis/metrics/shared.h"
#include "report/export/export.h"
#include "report/head.h"
#include "result/counts.h"

#include <math.h>

#define OF(type, member) STORED(type, change, member)
/* Defines what gives a computed field. */
#define COMPUTED(name, expression)                  \
	static json_t *name(const void *item)       \
	{                                           \
		const struct change *change = item; \
                                                    \
		return expression;                  \
	}

static json_t *setting_of(const struct comparison *comparison, size_t side)
{
	AUTO_FREE char *text = head_caption(comparison->results[side], CAPTION_SETTING);

	return json_text(text);
}

static json_t *blame_of(const struct change *change)
{
	AUTO_FREE char *text = functions_text(change->functions, SIZE_MAX - 1);

	return json_text(text);
}

static json_t *causes_of(const struct change *change)
{
	struct words phrases = { 0 };

	leading_causes(&phrases, change, SIZE_MAX);

	AUTO_FREE char *text = words_take(&phrases, ", ");

	return json_text(text);
}

/* 0 where there is no difference, or none beyond the ranges. */
static json_t *events_of(const struct change *change)
{
	json_t *events = change->events ? json_object() : json_null();

	for (size_t i = 0; change->events && i < NR_EVENTS; i++)
		json_set_number(events, count_events[i].key, 0);
	json_object_update(events, change->events);
	return events;
}

static json_t *shared_lines_of(const struct change *change)
{
	static const char *const keys[][2] = { { "new", "new" },
					       { "gone", "gone" },
					       { "new_bystanders", "joined" },
					       { "gone_bystanders", "left" },
					       { "placement", "placed" } };

	if (!change)
		return json_null();

	json_t *object = json_pack("{so so so so}", "baseline", json_number(change->before),
				   "value", json_number(change->after), "verdict",
				   json_text(verdict_name(change->verdict)), "reason",
				   json_text(change->reason));

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		AUTO_WORDS titles = { 0 };

		shared_titles(&titles, change->shared, keys[i][1]);
		json_object_set_new(object, keys[i][0], json_words(&titles));
	}
	return object;
}

COMPUTED(shared_lines, shared_lines_of(change_of_shared(change)))
COMPUTED(side, json_text(change->comparison->labels.at[change->side]))
COMPUTED(baseline, json_text(change->comparison->labels.at[change->against]))
COMPUTED(metric, json_text(change->metric->name))
COMPUTED(notice, json_text(banner_tag(change->comparison->partial, change->comparison->emulated)))
COMPUTED(baseline_run_with, setting_of(change->comparison, change->against))
COMPUTED(run_with, setting_of(change->comparison, change->side))
COMPUTED(difference_ns, json_number(change_ns(change)))
COMPUTED(throughput, json_number(100 / change->ratio.value))
COMPUTED(events, events_of(change))
COMPUTED(placement, json_number(change->events ? change->placement : NAN))
COMPUTED(blame, blame_of(change))
COMPUTED(causes, causes_of(change))

static void spread_events(struct table *table, const void *item, const void *whole)
{
	AUTO_JSON *all = item ? events_of(item) : NULL;

	(void)whole;
	for (size_t i = 0; i < NR_EVENTS; i++)
		if (item)
			table_value(table, json_incref(json_at(all, count_events[i].key)));
		else
			table_column(table, NULL, count_events[i].key, 0);
}

static const struct change *find_metric(const struct change *changes, size_t count,
					const struct metric *wanted)
{
	for (size_t i = 0; i < count; i++)
		if (changes[i].metric == wanted)
			return &changes[i];
	return NULL;
}

/* Other metrics that any row has are further columns, so that a row stays one line. */
static void spread_others(struct table *table, const void *item, const void *whole)
{
	static const char *const keys[] = {
		"baseline", "value", "ratio", "low", "high", "verdict"
	};
	const struct comparison *comparison = whole;
	const struct change *change = item;

	for (const struct metric *at = metrics; at < metrics + NR_METRICS; at++) {
		if (!at->compared || !find_metric(comparison->others, comparison->nr_others, at))
			continue;

		const struct change *own =
			change ? find_metric(change->others, change->nr_others, at) : NULL;
		AUTO_JSON *entry = own ? item_json(other_fields, own, 0) : NULL;

		for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
			AUTO_FREE char *key = xasprintf("%s_%s", at->name, keys[i]);

			if (change)
				table_value(table, json_incref(json_at(entry, keys[i])));
			else
				table_column(table, NULL, key, 0);
		}
	}
}

const struct export_field time_fields[] = {
	{ "name", 1, OF(TEXT, name) },
	{ "copies", 2, OF(COPIES, tasks) },
	{ "threads", 20, OF(THREADS, tasks) },
	{ "threaded", 23, OF(FLAG, tasks.threaded) },
	{ "side", 3, .value = side },
	{ "ratio", 4, OF(NUMBER, ratio.value) },
	{ "low", 5, OF(NUMBER, ratio.low) },
	{ "high", 6, OF(NUMBER, ratio.high) },
	{ "verdict", 7, OF(VERDICT, verdict) },
	{ "reason", 8, OF(TEXT, reason) },
	{ "samples", 13, OF(SIZE, samples) },
	{ "functions", 0, OF(JSON, functions) },
	{ "baseline_ns", 9, OF(NUMBER, before) },
	{ "side_ns", 10, OF(NUMBER, after) },
	{ "change_ns", 11, .value = difference_ns },
	{ "throughput_percent", 12, .value = throughput },
	{ "samples_to_settle", 14, OF(KNOWN_SIZE, samples_to_settle) },
	{ "screened", 21, OF(FLAG, screened) },
	{ "could_hide", 22, OF(NUMBER, could_hide) },
	{ "baseline", 15, .value = baseline, CSV_ONLY },
	{ "notice", 16, .value = notice, CSV_ONLY },
	{ "baseline_run_with", 17, .value = baseline_run_with, CSV_ONLY },
	{ "run_with", 18, .value = run_with, CSV_ONLY },
	{ "metrics", 19, .spread = spread_others, CSV_ONLY },
	{ 0 },
};

/* Counts and the other metrics start and end alike. */
#define OPENING                                                                                    \
	{ "name", 1, OF(TEXT, name) }, { "copies", 0, OF(COPIES, tasks) },                         \
		{ "threads", 0, OF(THREADS, tasks) }, { "threaded", 0, OF(FLAG, tasks.threaded) }, \
		{ "side", 2, .value = side }, { "ratio", 0, OF(NUMBER, ratio.value) },             \
		{ "low", 0, OF(NUMBER, ratio.low) }, { "high", 0, OF(NUMBER, ratio.high) },        \
		{ "verdict", 7, OF(VERDICT, verdict) }, { "reason", 8, OF(TEXT, reason) },         \
		{ "samples", 0, OF(SIZE, samples) },
#define ENDING                                                                   \
	{ "metric", 0, .value = metric }, { "baseline", 3, OF(NUMBER, before) }, \
		{ "value", 4, OF(NUMBER, after) },                               \
		{ "difference", 5, OF(NUMBER, difference.value) },               \
		{ "difference_low", 0, OF(NUMBER, difference.low) },             \
		{ "difference_high", 0, OF(NUMBER, difference.high) }, { 0 },

/* clang-format off */
const struct export_field count_fields[] = {
	OPENING
	{ "functions", 0, OF(JSON, functions) },
	{ "events", 9, .value = events, .spread = spread_events },
	{ "instructions_verdict", 14, OF(VERDICT, of_instructions) },
	{ "placement", 6, .value = placement },
	{ "functions", 10, .value = blame, CSV_ONLY },
	{ "notice", 11, .value = notice, CSV_ONLY },
	{ "baseline_run_with", 12, .value = baseline_run_with, CSV_ONLY },
	{ "run_with", 13, .value = run_with, CSV_ONLY },
	{ "metrics", 15, .spread = spread_others, CSV_ONLY },
	{ "against", 16, .value = baseline },
	{ "shared_lines", 0, .value = shared_lines },
	{ "copies", 18, OF(COPIES, tasks), CSV_ONLY },
	{ "threads", 19, OF(THREADS, tasks), CSV_ONLY },
	{ "causes", 17, .value = causes, CSV_ONLY },
	ENDING
};
/* clang-format on */

const struct export_field other_fields[] = { OPENING ENDING };
