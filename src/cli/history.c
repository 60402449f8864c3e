#include "cli/history.h"

#include "cli/operands.h"
#include "cli/output.h"
#include "cli/pick.h"
#include "cli/verdict.h"
#include "report/notices.h"
#include "report/parts.h"
#include "result/store.h"
#include "util/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define MOST_WARNINGS 10

const struct cli_option history_options[] = {
	{ "recent", "N", "in a series of runs, a step is recent in a row's last N (default 30)",
	  0 },
	{ "accept", "RUN", "accept its steps up to this run: a file, or a day such as 2018-01-04",
	  0 },
	{ 0 },
};

const struct cli_option history_plot_options[] = {
	{ "against", "AXIS",
	  "draw a series of runs against 'date' or 'release'; the default is the kernel's release "
	  "if that differs",
	  0 },
	{ 0 },
};

bool operands_are_series(const struct args *args)
{
	const struct words *paths = &args->operands;

	return paths->count > MAX_RESULT_SIDES ||
	       (paths->count == 1 && strcmp(paths->at[0], "-") && is_directory(paths->at[0]) &&
		!is_lone_comparison(paths->at[0]));
}

int refuse_history_options(const struct args *args, struct error *err)
{
	static const char *const names[] = { "against", "recent", "accept" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (arg_count(args, names[i]))
			return error_set(err, "--%s is for the trend of one directory of runs",
					 names[i]);
	return 0;
}

static int choose_policy(struct history_policy *policy, const struct history *history,
			 const struct args *args, struct error *err)
{
	struct verdict_policy verdicts;
	long recent = DEFAULT_RECENT;

	if (verdict_parse(args, &verdicts, err) ||
	    verdict_check(&verdicts, history->counted, err) ||
	    arg_integer(args, "recent", 1, MAX_HISTORY_RUNS, &recent, err))
		return -1;
	policy->recent = (size_t)recent;
	if (!history->counted)
		policy->threshold =
			isnan(verdicts.threshold) ? DEFAULT_THRESHOLD : verdicts.threshold;
	for (size_t i = 0, count; i < arg_count(args, "accept"); i++) {
		if (history_runs_until(history, arg_nth(args, "accept", i), &count, err))
			return error_set(err, "--accept: %s", err->text);
		policy->accepted = MAX(policy->accepted, count);
	}
	return 0;
}

static int choose_axis(struct history_view *view, const char *name, struct error *err)
{
	view->axis = text_is(name, "date")	? HISTORY_BY_DATE
		     : text_is(name, "release") ? HISTORY_BY_RELEASE
						: HISTORY_BY_EITHER;
	if (name && view->axis == HISTORY_BY_EITHER)
		return error_set(err, "--against takes 'date' or 'release', not '%s'", name);
	return 0;
}

int history_open(struct history *history, struct history_view *view, const struct args *args,
		 struct error *err)
{
	struct history_policy policy = { 0 };
	struct words names = { 0 };
	struct pick pick;

	*view = (struct history_view){ .history = history };
	for (size_t i = 0; i < history->nr_tracks; i++)
		words_add(&names, "%s", history->tracks[i].name);

	const int ret = choose_policy(&policy, history, args, err) ||
			choose_axis(view, arg_value(args, "against"), err) ||
			pick_from_args(&pick, args, &names, true, err);

	words_free(&names);
	if (ret)
		return -1;
	history_judge(history, policy);
	history_pick(view, &pick);
	pick_free(&pick);
	return 0;
}

void history_close(struct history *history, struct history_view *view)
{
	free(view->tracks);
	history_free(history);
}

static void add_culprit(json_t *culprits, const char *kind, const struct track *track)
{
	char *title = row_title(track->name, track->tasks);

	index_add(culprits, kind, title);
	free(title);
}

static int gate(const struct history *history, const char *word)
{
	json_t *culprits = json_object(), *names;
	size_t latest = 0, unjudged = 0;
	const char *kind;

	for (const struct step *at = history->steps; at < history->steps + history->nr_steps;
	     at++) {
		if (at->status == STEP_OPEN) {
			add_culprit(culprits, "stepped up, and not come back down", at->track);
			latest = MAX(latest, at->run);
		}
	}
	for (size_t i = 0; i < history->nr_failures; i++) {
		if (history->failures[i].status == STEP_OPEN) {
			add_culprit(culprits, "begun to fail", history->failures[i].track);
			latest = MAX(latest, history->failures[i].run);
		}
	}
	json_object_foreach(culprits, kind, names) {
		char *list = index_list(names);

		say("--fail-on %s: %s %s %s", word, list,
		    json_object_size(names) > 1 ? "have" : "has", kind);
		free(list);
	}

	const bool failed = json_object_size(culprits);
	char *file = text_for_shell(run_file_name(&history->runs[latest]));

	for (size_t i = 0; i < history->nr_tracks; i++)
		unjudged += !history->tracks[i].judged;
	if (failed)
		say("if that is to stay, add --accept %s", file);
	else if (unjudged)
		say_warning("--fail-on %s could not judge %zu of %zu rows: they have too few runs",
			    word, unjudged, history->nr_tracks);
	free(file);
	json_decref(culprits);
	return failed ? EXIT_FAILED : EXIT_DONE;
}

static int show(const struct history_view *view, enum format format, const char *fail_on)
{
	struct notices all = { 0 };
	struct words warnings = { 0 };

	report_history(stdout, view, format);
	history_notices(&all, view);
	notices_sentences(&warnings, &all, 1, false);
	fflush(stdout);
	for (size_t i = 0; i < MIN(warnings.count, MOST_WARNINGS); i++)
		say_warning("%s", warnings.at[i]);
	if (warnings.count > MOST_WARNINGS)
		say_warning("and %zu more, which --format json has",
			    warnings.count - MOST_WARNINGS);
	words_free(&warnings);
	notices_free(&all);
	return fail_on ? gate(view->history, fail_on) : EXIT_DONE;
}

static int run(const struct args *args)
{
	struct history history;
	struct history_view view;
	enum format format;
	struct error err;

	if (output_format(args, &format, &err) || history_load(&history, &args->operands, &err))
		return exit_with(EXIT_USAGE, &err);

	const int status = history_open(&history, &view, args, &err)
				   ? exit_with(EXIT_USAGE, &err)
				   : show(&view, format, arg_value(args, "fail-on"));

	history_close(&history, &view);
	return status;
}

static const struct cli_option options[] = {
	{ "fail-on", "slower",
	  "exit with status 1 while a recent step up has not come back down, or a row has begun to "
	  "fail; for counts, --fail-on more",
	  0 },
	{ "threshold", "PERCENT", "the smallest step that matters; the default is 1%", 0 },
	{ 0 },
};

COMMAND(history, .name = "history", .operands = "DIR",
	.summary = "Find the steps in a series of runs",
	.details = "Reads what 'run -o DIR/' or 'count -o DIR/' saved, in order of time, and\n"
		   "lists each step: the row, the first run after it, its size, and the\n"
		   "conditions that changed there. A step in time is judged against the\n"
		   "spread of the series. That takes 5 runs, and usually 2 after the step.\n"
		   "\n"
		   "  syscost run syscalls -o nightly/\n"
		   "  syscost history nightly/ --fail-on slower",
	.order = 55, .options = { options, history_options, format_options, pick_options },
	.run = run);
