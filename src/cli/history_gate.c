/* --fail-on, for a history. */
#include "cli/cli.h"
#include "util/json.h"

#include <sys/param.h>

#define MOST_FUTURE_RUNS 2

static void add_culprit(json_t *culprits, const char *kind, const struct track *track)
{
	AUTO_FREE char *title = track_title(track);

	index_add(culprits, kind, title);
}

/* For a history in which nothing is open. */
static int check_judged(const struct history *history, const char *word)
{
	size_t rows = 0, judged = 0;

	for (size_t i = 0; i < history->nr_tracks; i++) {
		const struct track *track = &history->tracks[i];

		rows += !track->control && !track->ignored;
		judged += !track->control && !track->ignored && track->judged;
	}
	/* They may be the newest, from a machine whose clock has jumped. */
	if (history->nr_future > MOST_FUTURE_RUNS) {
		say("--fail-on %s: %zu runs are dated in the future, so their order is unknown; "
		    "correct their \"started\", or remove them",
		    word, history->nr_future);
		return EXIT_FAILED;
	}
	if (!rows)
		say("--fail-on %s judged no row: it takes one that is neither a control nor "
		    "ignored",
		    word);
	else if (!judged && rules_of(history->metric)->has_ranges)
		say("--fail-on %s judged no row: it takes two runs without --quick", word);
	else if (!judged)
		say("--fail-on %s judged no row: it takes %d undisturbed runs", word,
		    STEPS_LEAST_VALUES);
	else if (judged < rows)
		say_warning("--fail-on %s could not judge %zu of %zu rows: they have too few runs",
			    word, rows - judged, rows);
	return judged ? EXIT_DONE : EXIT_FAILED;
}

int history_gate_status(const struct options *options, const struct history *history)
{
	const char *word = option_text(options, OPT_FAIL_ON);

	if (!word)
		return EXIT_DONE;

	json_t *culprits = json_object(), *names;
	size_t latest = 0;
	const char *kind;

	for (const struct step *at = history->steps; at < history->steps + history->nr_steps;
	     at++) {
		if (at->status == STEP_OPEN) {
			add_culprit(culprits,
				    at->shared	? "come to share a cache line between CPUs"
				    : at->event ? "gained costly events, and kept them"
						: "stepped up, and not come back down",
				    at->track);
			latest = MAX(latest, at->run);
		}
	}
	for (size_t i = 0; i < history->nr_failures; i++) {
		if (history->failures[i].status == STEP_OPEN) {
			add_culprit(culprits, failure_names[history->failures[i].kind].deed,
				    history->failures[i].track);
			latest = MAX(latest, history->failures[i].run);
		}
	}
	json_object_foreach(culprits, kind, names) {
		AUTO_FREE char *list = index_list(names);

		say("--fail-on %s: %s %s %s", word, list,
		    json_object_size(names) > 1 ? "have" : "has", kind);
	}

	const bool failed = json_object_size(culprits);
	AUTO_FREE char *file = text_for_shell(run_file_name(&history->runs[latest]));

	if (failed)
		say("if that is to stay, add --accept %s", file);
	json_decref(culprits);
	return failed ? EXIT_FAILED : check_judged(history, word);
}
