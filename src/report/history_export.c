#include "report/history.h"
#include "report/notices.h"
#include "report/table.h"

#include <stdlib.h>

static json_t *entry_for(const struct history *history, const struct track *track, size_t run,
			 enum step_status status)
{
	json_t *entry = json_object();

	json_set_text(entry, "name", track->name);
	tasks_write(entry, track->tasks);
	json_set_text(entry, "file", history->runs[run].path);
	json_set_text(entry, "started", history->runs[run].head->started);
	json_set_text(entry, "status", step_status_name(status));
	return entry;
}

static json_t *step_json(const struct history *history, const struct step *step)
{
	json_t *entry = entry_for(history, step->track, step->run, step->status);
	struct words changed = { 0 };

	step_changes(&changed, step);
	json_set_number(entry, "ratio", step->ratio.value);
	json_set_number(entry, "low", step->ratio.low);
	json_set_number(entry, "high", step->ratio.high);
	json_set_text(entry, "verdict", step_verdict(history, step));
	json_set_number(entry, "before", step->before);
	json_set_number(entry, "after", step->after);
	json_set_text(entry, "earliest", history->runs[step->earliest].path);
	json_set_text(entry, "latest", history->runs[step->latest].path);
	json_object_set_new(entry, "changed", json_words(&changed));
	json_object_set_new(entry, "machine_moved", json_boolean(step->by_machine));
	json_object_set(entry, "conditions", step->conditions);
	words_free(&changed);
	return entry;
}

static void print_csv(FILE *out, const json_t *steps)
{
	static const char *const keys[] = {
		"name", "copies",  "threads", "file",	"started", "ratio",    "low",
		"high", "verdict", "status",  "before", "after",   "earliest", "latest",
	};
	struct table table = { 0 };
	json_t *step;
	size_t index;

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		table_column(&table, NULL, keys[i], 0);
	table_column(&table, NULL, "changed", 0);
	json_array_foreach(steps, index, step) {
		struct words changed = { 0 };

		table_row(&table);
		for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
			table_value(&table, json_incref(json_at(step, keys[i])));
		json_words_at(step, "changed", &changed);

		char *list = words_take(&changed, "; ");

		table_text(&table, list);
		free(list);
	}
	table_print(out, &table, FORMAT_CSV);
	table_free(&table);
}

static void print_json(FILE *out, const struct history_view *view, json_t *steps)
{
	const struct history *history = view->history;
	json_t *root = json_object(), *failing = json_array();
	struct notices all = { 0 };
	struct words warnings = { 0 };

	for (size_t i = 0; i < history->nr_failures; i++) {
		const struct failure *failure = &history->failures[i];
		json_t *entry = entry_for(history, failure->track, failure->run, failure->status);

		json_set_text(entry, "reason", failure->track->reason);
		json_array_append_new(failing, entry);
	}
	history_notices(&all, view);
	notices_sentences(&warnings, &all, 1, false);
	json_set_text(root, "directory", history->label);
	json_set_text(root, "metric", history->counted ? "instructions" : "time");
	json_set_number(root, "runs", (double)history->nr_runs);
	json_set_number(root, "rows", (double)history->nr_tracks);
	json_set_number(root, "left_out", (double)(history->nr_tracks - view->nr_tracks));
	json_set_number(root, "threshold", history->policy.threshold);
	json_set_number(root, "recent", (double)history->policy.recent);
	json_object_set(root, "steps", steps);
	json_object_set_new(root, "failing", failing);
	json_object_set_new(root, "warnings", json_words(&warnings));
	json_object_set_new(root, "notices", notices_json(&all, NULL));
	json_print(out, root);
	json_decref(root);
	notices_free(&all);
	words_free(&warnings);
}

void history_export(FILE *out, const struct history_view *view, enum format format)
{
	size_t count;
	const struct step **steps = history_view_steps(view, &count);
	json_t *entries = json_array();

	for (size_t i = 0; i < count; i++)
		json_array_append_new(entries, step_json(view->history, steps[i]));
	if (format == FORMAT_CSV)
		print_csv(out, entries);
	else
		print_json(out, view, entries);
	if (view->nr_tracks < view->history->nr_tracks)
		say("left out %zu of %zu rows", view->history->nr_tracks - view->nr_tracks,
		    view->history->nr_tracks);
	json_decref(entries);
	free(steps);
}
