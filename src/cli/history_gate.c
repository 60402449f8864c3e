/* --fail-on, for a history. */
#include "cli/cli.h"
#include "util/json.h"

#include <sys/param.h>

static void add_culprit(json_t *culprits, const char *kind, const struct track *track)
{
	AUTO_FREE char *title = row_title(track->name, track->tasks);

	index_add(culprits, kind, title);
}

int history_gate_status(const struct options *options, const struct history *history)
{
	const char *word = option_text(options, OPT_FAIL_ON);

	if (!word)
		return EXIT_DONE;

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
		AUTO_FREE char *list = index_list(names);

		say("--fail-on %s: %s %s %s", word, list,
		    json_object_size(names) > 1 ? "have" : "has", kind);
	}

	const bool failed = json_object_size(culprits);
	AUTO_FREE char *file = text_for_shell(run_file_name(&history->runs[latest]));

	for (size_t i = 0; i < history->nr_tracks; i++)
		unjudged += !history->tracks[i].judged;
	if (failed)
		say("if that is to stay, add --accept %s", file);
	else if (unjudged)
		say_warning("--fail-on %s could not judge %zu of %zu rows: they have too few runs",
			    word, unjudged, history->nr_tracks);
	json_decref(culprits);
	return failed ? EXIT_FAILED : EXIT_DONE;
}
