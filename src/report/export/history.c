/* The steps of a history as JSON and CSV. */
#include "report/history.h"

#include "analysis/metrics/shared.h"
#include "report/export/export.h"
#include "report/head.h"

/* A step, or with only its first part a failure. */
struct line {
	const char *name, *file, *started, *status, *earliest, *latest, *series, *event, *function;
	struct tasks tasks;
	enum verdict verdict;
	struct step step;
};

enum {
	OF_BOTH,
	OF_STEP
};

#define OF(type, member) STORED(type, line, member)

static json_t *changed(const void *item)
{
	AUTO_WORDS names = { 0 };

	step_changes(&names, &((const struct line *)item)->step);
	return json_words(&names);
}

static json_t *shared_data(const void *item)
{
	const json_t *difference = ((const struct line *)item)->step.shared;
	AUTO_FREE char *summary = difference ? shared_summary(difference) : NULL;

	return json_text(summary);
}

static const struct export_field fields[] = {
	{ "name", 1, OF(TEXT, name) },
	{ "copies", 2, OF(COPIES, tasks) },
	{ "threads", 3, OF(THREADS, tasks) },
	{ "threaded", 19, OF(FLAG, tasks.threaded) },
	{ "file", 4, OF(TEXT, file) },
	{ "started", 5, OF(TEXT, started) },
	{ "status", 10, OF(TEXT, status) },
	{ "series", 16, OF(TEXT, series) },
	{ "ratio", 6, OF(NUMBER, step.ratio.value), .part = OF_STEP },
	{ "low", 7, OF(NUMBER, step.ratio.low), .part = OF_STEP },
	{ "high", 8, OF(NUMBER, step.ratio.high), .part = OF_STEP },
	{ "verdict", 9, OF(VERDICT, verdict), .part = OF_STEP },
	{ "before", 11, OF(NUMBER, step.before), .part = OF_STEP },
	{ "after", 12, OF(NUMBER, step.after), .part = OF_STEP },
	{ "earliest", 13, OF(TEXT, earliest), .part = OF_STEP },
	{ "latest", 14, OF(TEXT, latest), .part = OF_STEP },
	{ "changed", 15, .value = changed, .part = OF_STEP },
	{ "machine_moved", 0, OF(FLAG, step.by_machine), .part = OF_STEP },
	{ "conditions", 0, OF(JSON, step.conditions), .part = OF_STEP },
	{ "event", 17, OF(TEXT, event), .part = OF_STEP },
	{ "function", 18, OF(TEXT, function), .part = OF_STEP },
	{ "functions", 0, OF(JSON, step.functions), .part = OF_STEP },
	{ "shared", 20, .value = shared_data, .part = OF_STEP },
	{ 0 },
};

static struct line line_of(const struct history *history, const struct step *step)
{
	const struct rules *rules = rules_of(history->metric);

	return (struct line){
		.name = step->track->name,
		.file = history->runs[step->run].path,
		.started = history->runs[step->run].head->started,
		.status = step_status_name(step->status),
		.earliest = history->runs[step->earliest].path,
		.latest = history->runs[step->latest].path,
		.series = step->track->series,
		.event = step->event ? step->event->key : NULL,
		.function = step_culprit(step),
		.tasks = step->track->tasks,
		.verdict = step->ratio.value > 1 ? rules->worse : rules->better,
		.step = *step,
	};
}

void history_records(struct table *table, const void *subject)
{
	const struct history_view *view = subject;
	size_t count;
	AUTO_FREE const struct step **steps = history_view_steps(view, &count);

	item_record(table, fields, NULL, NULL);
	for (size_t i = 0; i < count; i++) {
		const struct line line = line_of(view->history, steps[i]);

		item_record(table, fields, &line, NULL);
	}
}

static json_t *steps_json(const struct history_view *view)
{
	size_t count;
	AUTO_FREE const struct step **steps = history_view_steps(view, &count);
	json_t *list = json_array();

	for (size_t i = 0; i < count; i++) {
		const struct line line = line_of(view->history, steps[i]);
		json_t *entry = item_json(fields, &line, OF_BOTH);
		AUTO_JSON *rest = item_json(fields, &line, OF_STEP);

		json_object_update(entry, rest);
		json_array_append_new(list, entry);
	}
	return list;
}

static json_t *failures_json(const struct history *history)
{
	json_t *list = json_array();

	for (size_t i = 0; i < history->nr_failures; i++) {
		const struct failure *failure = &history->failures[i];
		const struct line line =
			line_of(history, &(struct step){ failure->track, failure->run,
							 .status = failure->status });
		json_t *entry = item_json(fields, &line, OF_BOTH);

		json_set_text(entry, "kind", failure_names[failure->kind].key);
		json_set_text(entry, "reason",
			      failure->kind == FAILURE_MISSING ? NULL : failure->track->reason);
		json_array_append_new(list, entry);
	}
	return list;
}

json_t *history_json(const void *subject)
{
	const struct history_view *view = subject;
	const struct history *history = view->history;
	json_t *root = json_object();
	AUTO_NOTICES all = { 0 };

	history_notices(&all, view);
	json_set_text(root, "directory", history->label);
	json_set_text(root, "metric", history->metric->name);
	json_set_number(root, "runs", (double)history->nr_runs);
	json_set_number(root, "rows", (double)history->nr_tracks);
	json_set_number(root, "left_out", (double)(history->nr_tracks - view->nr_tracks));
	json_set_number(root, "threshold", history->policy.threshold);
	json_set_number(root, "recent", (double)history->policy.recent);
	json_object_set_new(root, "steps", steps_json(view));
	json_object_set_new(root, "failing", failures_json(history));
	json_object_set_new(root, "warnings", warnings_json(&all, 1));
	json_object_set_new(root, "notices", notices_json(&all, NULL));
	return root;
}
