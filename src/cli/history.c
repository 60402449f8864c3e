#include "cli/history.h"

#include "cli/operands.h"
#include "cli/output.h"
#include "cli/verdict.h"
#include "report/notices.h"
#include "report/parts.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

static int choose_policy(struct history_policy *policy, const struct history *history,
			 const struct verdict_policy *verdicts, const struct args *args,
			 struct error *err)
{
	if (verdict_check(verdicts, history->counted, err))
		return -1;
	if (!history->counted)
		policy->threshold =
			isnan(verdicts->threshold) ? DEFAULT_THRESHOLD : verdicts->threshold;
	for (size_t i = 0, count; i < arg_count(args, "accept"); i++) {
		if (history_runs_until(history, arg_nth(args, "accept", i), &count, err))
			return error_set(err, "--accept: %s", err->text);
		policy->accepted = MAX(policy->accepted, count);
	}
	return 0;
}

int history_open(struct history *history, struct history_view *view, const struct args *args,
		 struct error *err)
{
	struct history_policy policy = { 0 };
	struct verdict_policy verdicts;
	long recent = DEFAULT_RECENT;

	if (verdict_parse(args, &verdicts, err) ||
	    arg_integer(args, "recent", 1, MAX_HISTORY_RUNS, &recent, err) ||
	    history_load(history, &args->operands, err))
		return -1;
	*view = (struct history_view){ .history = history, .whole = arg_count(args, "all") };
	policy.recent = (size_t)recent;
	if (choose_policy(&policy, history, &verdicts, args, err)) {
		history_close(history, view);
		return -1;
	}
	history_judge(history, policy);
	for (size_t i = 0; i < history->nr_tracks; i++)
		*PUSH(view->tracks, view->nr_tracks) = &history->tracks[i];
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

static int run(const struct args *args)
{
	const char *fail_on = arg_value(args, "fail-on");
	struct notices all = { 0 };
	struct history history;
	struct history_view view;
	enum format format;
	struct error err;

	if (output_format(args, &format, &err) || history_open(&history, &view, args, &err))
		return exit_with(EXIT_USAGE, &err);
	report_history(stdout, &view, format);
	history_notices(&all, &view);
	notices_say(&all, 1);

	const int status = fail_on ? gate(&history, fail_on) : EXIT_DONE;

	notices_free(&all);
	history_close(&history, &view);
	return status;
}

static const struct cli_option options[] = {
	{ "fail-on", "slower",
	  "exit with status 1 while a recent step up has not come back down, or a row has begun to "
	  "fail; for counts, --fail-on more",
	  0 },
	{ "recent", "N", "a step is recent in a row's last N runs (default 30)", 0 },
	{ "accept", "RUN", "let pass all up to this run: its file, or a day such as 2018-01-04",
	  0 },
	{ "threshold", "PERCENT", "the smallest step that matters; the default is 1%", 0 },
	{ "all", NULL, "list every step, not just what fits a screen", 0 },
	{ 0 },
};

COMMAND(history, .name = "history", .operands = "DIR",
	.summary = "Find the steps in a series of runs",
	.details = "Reads what 'run -o DIR/' or 'count -o DIR/' saved, in order of time, and\n"
		   "lists each step: the row, the first run after it, its size, and the\n"
		   "conditions that changed there. A step in time is judged against the\n"
		   "spread of the series, and takes 5 runs, at least 2 of them after it.\n"
		   "\n"
		   "  syscost run syscalls -o nightly/\n"
		   "  syscost history nightly/ --fail-on slower",
	.order = 55, .options = { options, format_options }, .run = run);
