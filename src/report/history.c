#include "report/history.h"

#include "analysis/metrics/shared.h"
#include "analysis/units.h"
#include "report/head.h"
#include "util/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What fits a screen. */
#define MOST_RUNS 4
#define MOST_STEPS 16
#define MOST_CONDITIONS 4

/* The steps at one run. */
struct group {
	const struct step *const *steps;
	size_t count;
	bool open, shown;
};

static char *span_text(const struct history_run *first, const struct history_run *last)
{
	if (isnan(first->started_s))
		return xstrdup("");
	if (!strncmp(first->head->started, last->head->started, strlen("2018-01-04")))
		return xasprintf(" on %.10s", first->head->started);
	return xasprintf(" from %.10s to %.10s", first->head->started, last->head->started);
}

void history_tally(struct words *lines, const struct history *history)
{
	AUTO_FREE char *span = span_text(history->runs, &history->runs[history->nr_runs - 1]);
	size_t up = 0, open = 0, judged = 0;

	for (size_t i = 0; i < history->nr_steps; i++) {
		up += history->steps[i].ratio.value > 1;
		open += history->steps[i].status == STEP_OPEN;
	}
	for (size_t i = 0; i < history->nr_tracks; i++)
		judged += history->tracks[i].judged;
	words_add(lines, "%s: %zu run%s%s, %zu of %zu rows judged.", history->label,
		  history->nr_runs, history->nr_runs == 1 ? "" : "s", span, judged,
		  history->nr_tracks);
	if (history->nr_steps)
		words_add(lines, "%zu step%s: %zu %s (%zu open), %zu %s.", history->nr_steps,
			  history->nr_steps == 1 ? "" : "s", up,
			  verdict_name(rules_of(history->metric)->worse), open,
			  history->nr_steps - up, verdict_name(rules_of(history->metric)->better));
	else
		words_add(lines, judged ? "No steps." : "There are too few runs to find steps.");
}

static void add_causes(struct blocks *blocks, const struct group *group, bool uncut)
{
	AUTO_WORDS causes = { 0 };
	bool by_machine = true;

	for (size_t i = 0; i < group->count; i++) {
		json_t *condition;
		size_t index;

		by_machine &= group->steps[i]->by_machine;
		json_array_foreach(group->steps[i]->conditions, index, condition) {
			AUTO_FREE char *cause =
				xasprintf("%s: %.200s -> %.200s", json_text_at(condition, "name"),
					  json_text_at(condition, "before"),
					  json_text_at(condition, "after"));

			words_add_once(&causes, cause);
		}
	}

	const size_t shown =
		uncut || causes.count <= MOST_CONDITIONS + 1 ? causes.count : MOST_CONDITIONS;

	if (by_machine)
		add_note(blocks, "%s: the machine moved, not the kernel.",
			 causes.count ? "Only the boot changed" : "No condition changed");
	else if (!causes.count)
		add_note(blocks, "These runs do not say which kernel they measured.");
	for (size_t i = 0; !by_machine && i < shown; i++)
		add_note(blocks, "%s", causes.at[i]);
	if (shown < causes.count)
		add_note(blocks, "and %zu more conditions", causes.count - shown);
}

static void add_step(struct table *table, const struct history *history, const struct step *step)
{
	const struct rules *rules = rules_of(history->metric);
	const struct figures change = change_figures(step->ratio);
	AUTO_FREE char *title = row_title(step->track->name, step->track->tasks);

	table_row(table);
	table_cell(table, step->event ? "%s: %s" : "%s", title,
		   step->event ? step->event->several : "");
	table_text(table, rules->text(step->before).text);
	if (rules->has_ranges)
		table_cell(table, "%+.0f", step->after - step->before);
	table_text(table, change.value.text);
	table_text(table, step->ratio.low == step->ratio.high ? "exact" : change.interval.text);
	table_text(table, step_status_name(step->status));
	if (step->earliest != step->latest)
		table_cell(table, "%zu-%zu", step->earliest + 1, step->latest + 1);
}

static void add_rest(struct blocks *blocks, const struct group *group, const bool *listed)
{
	AUTO_FREE double *ratios = xcalloc(group->count, sizeof(*ratios));
	size_t count = 0;

	for (size_t i = 0; i < group->count; i++)
		if (!listed[i])
			ratios[count++] = group->steps[i]->ratio.value;

	const struct estimate range = ranked_estimate(ratios, count, 1);

	if (count)
		add_note(blocks, "and %zu more rows, from %s to %s (median %s; --top all)", count,
			 change_text(range.low).text, change_text(range.high).text,
			 change_text(range.value).text);
}

static void add_culprits(struct blocks *blocks, const struct group *group, const bool *listed)
{
	AUTO_JSON *rows_by_function = json_object();
	const char *function;
	json_t *rows;

	for (size_t i = 0; i < group->count; i++)
		if (listed[i] && step_culprit(group->steps[i]))
			index_add(rows_by_function, step_culprit(group->steps[i]),
				  group->steps[i]->track->name);
	json_object_foreach(rows_by_function, function, rows) {
		AUTO_FREE char *list = index_list(rows);

		add_note(blocks, "Caused by %s: %s.", function, list);
	}
}

static void add_shared(struct blocks *blocks, const struct group *group, const bool *listed)
{
	json_t *rows_by_data = json_object();
	AUTO_WORDS sentences = { 0 };

	for (size_t i = 0; i < group->count; i++) {
		AUTO_FREE char *summary = shared_summary(group->steps[i]->shared),
			       *title = track_title(group->steps[i]->track);

		if (listed[i] && *summary)
			index_add(rows_by_data, summary, title);
	}
	index_sentences(&sentences, rows_by_data, SIZE_MAX, "Shared lines of ");
	for (size_t i = 0; i < sentences.count; i++)
		add_note(blocks, "%s.", sentences.at[i]);
}

/* Open steps are listed before any other. */
static void add_steps(struct blocks *blocks, const struct history *history,
		      const struct group *group, size_t most)
{
	const bool has_ranges = rules_of(history->metric)->has_ranges;
	AUTO_FREE bool *listed = xcalloc(group->count, sizeof(*listed));
	struct table table = { 0 };

	table_column(&table, "benchmark", NULL, 0);
	table_column(&table, "before", NULL, COLUMN_RIGHT);
	if (has_ranges)
		table_column(&table, "added", NULL, COLUMN_RIGHT);
	table_column(&table, "step", NULL, COLUMN_RIGHT);
	table_column(&table, has_ranges ? "range" : "95% interval", NULL, COLUMN_RIGHT);
	table_column(&table, "status", NULL, COLUMN_OPTIONAL);
	table_column(&table, "at run", NULL, COLUMN_OPTIONAL | COLUMN_RIGHT);
	most += most + 1 == group->count;
	for (int open = 1; open >= 0; open--) {
		for (size_t i = 0; i < group->count && table.nr_rows < most; i++) {
			if ((group->steps[i]->status == STEP_OPEN) == open) {
				add_step(&table, history, group->steps[i]);
				listed[i] = true;
			}
		}
	}
	add_table(blocks, &table);
	add_rest(blocks, group, listed);
	add_culprits(blocks, group, listed);
	add_shared(blocks, group, listed);
}

static void add_group(struct blocks *blocks, const struct history_view *view,
		      const struct group *group, size_t most)
{
	const size_t number = group->steps[0]->run;
	const struct history_run *run = &view->history->runs[number];
	AUTO_FREE char *start =
		isnan(run->started_s) ? xstrdup("") : xasprintf(", %.10s", run->head->started);

	add_gap(blocks);
	add_note(blocks, "Run %zu%s: %s", number + 1, start, run_file_name(run));
	if (group->steps[0]->track->series)
		add_note(blocks, "In the series with %s.", group->steps[0]->track->series);
	add_causes(blocks, group, view->uncut);
	add_steps(blocks, view->history, group, most);
}

static struct group *group_steps(const struct step *const *steps, size_t count, size_t *nr_groups)
{
	struct group *groups = NULL;

	*nr_groups = 0;
	for (size_t i = 0; i < count; i++) {
		if (!i || steps[i]->run != steps[i - 1]->run)
			PUSH(groups, *nr_groups)->steps = &steps[i];
		groups[*nr_groups - 1].count++;
		groups[*nr_groups - 1].open |= steps[i]->status == STEP_OPEN;
	}
	return groups;
}

/* The latest with open steps, and then the latest of the others. Gives their number. */
static size_t choose_groups(struct group *groups, size_t count, size_t most)
{
	size_t chosen = 0;

	for (int open = 1; open >= 0; open--) {
		for (size_t i = count; i-- && chosen < most;) {
			if (groups[i].open == open) {
				groups[i].shown = true;
				chosen++;
			}
		}
	}
	return chosen;
}

static void note_failures(struct words *notes, const struct history *history)
{
	json_t *names_by_run = json_object(), *names;
	const char *run;

	for (size_t i = 0; i < history->nr_failures; i++) {
		const struct failure *failure = &history->failures[i];
		AUTO_FREE char *title = track_title(failure->track);
		AUTO_FREE char *since = xasprintf("%s since %s", failure_names[failure->kind].title,
						  run_file_name(&history->runs[failure->run]));

		index_add(names_by_run, since, title);
	}
	json_object_foreach(names_by_run, run, names) {
		AUTO_FREE char *list = index_list(names);

		words_add(notes, "%s: %s.", run, list);
	}
	json_decref(names_by_run);
}

void add_history(struct blocks *blocks, const struct history_view *view, const char *caveat)
{
	const struct history *history = view->history;
	size_t nr_steps, nr_groups, unseen = 0;
	AUTO_FREE const struct step **steps = history_view_steps(view, &nr_steps);
	AUTO_FREE struct group *groups = group_steps(steps, nr_steps, &nr_groups);
	const size_t chosen = choose_groups(groups, nr_groups, view->uncut ? SIZE_MAX : MOST_RUNS);
	const size_t most =
		view->uncut || nr_steps <= MOST_STEPS || !chosen ? nr_steps : MOST_STEPS / chosen;
	struct words notes = { 0 };

	history_tally(&notes, history);
	for (size_t i = 0; i < notes.count; i++)
		add_note(blocks, "%s", notes.at[i]);
	words_free(&notes);
	for (size_t i = 0; i < nr_groups; i++) {
		if (groups[i].shown)
			add_group(blocks, view, &groups[i], most);
		else
			unseen += groups[i].count;
	}
	if (unseen)
		words_add(&notes, "%zu more step%s at %zu other run%s; --top all lists every step.",
			  unseen, unseen == 1 ? "" : "s", nr_groups - chosen,
			  nr_groups - chosen == 1 ? "" : "s");
	if (view->nr_tracks < history->nr_tracks)
		words_add(&notes, LEFT_OUT, history->nr_tracks - view->nr_tracks,
			  history->nr_tracks);
	note_failures(&notes, history);
	if (caveat)
		words_add(&notes, "%s", caveat);
	add_notes(blocks, &notes);
}

static void history_blocks(struct blocks *blocks, const void *subject)
{
	const struct history_view *view = subject;
	const struct history *history = view->history;

	add_banners(blocks, false, history->runs[history->nr_runs - 1].head->emulated);
	add_history(blocks, view, rules_of(history->metric)->caveat);
}

const struct report history_report = { history_blocks, history_records, history_json, false };
