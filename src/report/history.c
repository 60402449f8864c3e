#include "report/history.h"

#include "report/parts.h"
#include "report/units.h"
#include "result/notices.h"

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
	char *span = span_text(history->runs, &history->runs[history->nr_runs - 1]);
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
			  history->counted ? "more" : "slower", open, history->nr_steps - up,
			  history->counted ? "fewer" : "faster");
	else
		words_add(lines, judged ? "No steps." : "There are too few runs to find steps.");
	free(span);
}

static void print_causes(FILE *out, const struct group *group, bool whole, enum format format)
{
	struct words causes = { 0 };
	bool by_machine = true;

	for (size_t i = 0; i < group->count; i++) {
		json_t *condition;
		size_t index;

		by_machine &= group->steps[i]->by_machine;
		json_array_foreach(group->steps[i]->conditions, index, condition) {
			char *cause =
				xasprintf("%s: %.200s -> %.200s", json_text_at(condition, "name"),
					  json_text_at(condition, "before"),
					  json_text_at(condition, "after"));

			words_add_once(&causes, cause);
			free(cause);
		}
	}

	const size_t shown =
		whole || causes.count <= MOST_CONDITIONS + 1 ? causes.count : MOST_CONDITIONS;

	if (by_machine)
		note_print(out, format, "%s: the machine moved, not the kernel.",
			   causes.count ? "Only the boot changed" : "No condition changed");
	else if (!causes.count)
		note_print(out, format, "These runs do not say which kernel they measured.");
	for (size_t i = 0; !by_machine && i < shown; i++)
		note_print(out, format, "%s", causes.at[i]);
	if (shown < causes.count)
		note_print(out, format, "and %zu more conditions", causes.count - shown);
	words_free(&causes);
}

static void add_step(struct table *table, const struct history *history, const struct step *step)
{
	struct figure (*text)(double) = history->counted ? whole_text : time_text;
	const struct figures change = change_figures(step->ratio);
	char *title = row_title(step->track->name, step->track->tasks);

	table_row(table);
	table_text(table, title);
	table_text(table, text(step->before).text);
	if (history->counted)
		table_cell(table, "%+.0f", step->after - step->before);
	table_text(table, change.value.text);
	table_text(table, step->ratio.low == step->ratio.high ? "exact" : change.interval.text);
	table_text(table, step_status_name(step->status));
	if (step->earliest != step->latest)
		table_cell(table, "%zu-%zu", step->earliest + 1, step->latest + 1);
	free(title);
}

static void print_rest(FILE *out, const struct group *group, const bool *listed, enum format format)
{
	double *ratios = xcalloc(group->count, sizeof(*ratios));
	size_t count = 0;

	for (size_t i = 0; i < group->count; i++)
		if (!listed[i])
			ratios[count++] = group->steps[i]->ratio.value;

	const struct estimate range = ranked_estimate(ratios, count, 1);

	if (count)
		note_print(out, format, "and %zu more rows, from %s to %s (median %s; --top all)",
			   count, change_text(range.low).text, change_text(range.high).text,
			   change_text(range.value).text);
	free(ratios);
}

/* Open steps are listed before any other. */
static void print_steps(FILE *out, const struct history *history, const struct group *group,
			size_t most, enum format format)
{
	bool *listed = xcalloc(group->count, sizeof(*listed));
	struct table table = { 0 };

	table_column(&table, "benchmark", NULL, 0);
	table_column(&table, "before", NULL, COLUMN_RIGHT);
	if (history->counted)
		table_column(&table, "added", NULL, COLUMN_RIGHT);
	table_column(&table, "step", NULL, COLUMN_RIGHT);
	table_column(&table, history->counted ? "range" : "95% interval", NULL, COLUMN_RIGHT);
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
	table_print(out, &table, format);
	print_rest(out, group, listed, format);
	table_free(&table);
	free(listed);
}

static void print_group(FILE *out, const struct history_view *view, const struct group *group,
			size_t most, enum format format)
{
	const size_t number = group->steps[0]->run;
	const struct history_run *run = &view->history->runs[number];
	char *start =
		isnan(run->started_s) ? xstrdup("") : xasprintf(", %.10s", run->head->started);

	if (format == FORMAT_TABLE)
		fputc('\n', out);
	note_print(out, format, "Run %zu%s: %s", number + 1, start, run_file_name(run));
	print_causes(out, group, view->whole, format);
	print_steps(out, view->history, group, most, format);
	free(start);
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
		char *title = row_title(failure->track->name, failure->track->tasks);

		index_add(names_by_run, run_file_name(&history->runs[failure->run]), title);
		free(title);
	}
	json_object_foreach(names_by_run, run, names) {
		char *list = index_list(names);

		words_add(notes, "Failing since %s: %s.", run, list);
		free(list);
	}
	json_decref(names_by_run);
}

static void print_for_people(FILE *out, const struct history_view *view, enum format format)
{
	const struct history *history = view->history;
	size_t nr_steps, nr_groups, unseen = 0;
	const struct step **steps = history_view_steps(view, &nr_steps);
	struct group *groups = group_steps(steps, nr_steps, &nr_groups);
	const size_t chosen = choose_groups(groups, nr_groups, view->whole ? SIZE_MAX : MOST_RUNS);
	const size_t most = view->whole || nr_steps <= MOST_STEPS ? nr_steps : MOST_STEPS / chosen;
	struct words notes = { 0 };

	/* The page has its own. */
	if (format != FORMAT_HTML)
		print_banners(out, false, history->runs[history->nr_runs - 1].head->emulated,
			      format);
	history_tally(&notes, history);
	for (size_t i = 0; i < notes.count; i++)
		note_print(out, format, "%s", notes.at[i]);
	words_free(&notes);
	for (size_t i = 0; i < nr_groups; i++) {
		if (groups[i].shown)
			print_group(out, view, &groups[i], most, format);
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
	if (history->counted && format != FORMAT_HTML)
		words_add(&notes, COUNTS_ARE_NOT_TIME);
	print_notes(out, &notes, format);
	free(groups);
	free(steps);
}

void report_history(FILE *out, const struct history_view *view, enum format format)
{
	if (format == FORMAT_JSON || format == FORMAT_CSV)
		history_export(out, view, format);
	else
		print_for_people(out, view, format);
}
