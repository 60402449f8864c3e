/* The operands of a command as a history. */
#include "cli/cli.h"
#include "result/store.h"
#include "util/file.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

bool operands_are_series(const struct options *options)
{
	const struct words *paths = &options->operands;

	return paths->count > MAX_RESULT_SIDES ||
	       (paths->count == 1 && strcmp(paths->at[0], "-") && is_directory(paths->at[0]) &&
		!is_lone_comparison(paths->at[0]));
}

int refuse_history_options(const struct options *options, struct error *err)
{
	const enum option_id id = option_with(options, FOR_HISTORY);

	return id ? error_set(err, "--%s is for the trend of one directory of runs",
			      option_table[id].name)
		  : 0;
}

static int choose_policy(struct history_policy *policy, const struct history *history,
			 const struct options *options, struct error *err)
{
	policy->recent = (size_t)option_number(options, OPT_RECENT);
	if (option_given(options, OPT_THRESHOLD))
		policy->threshold = option_number(options, OPT_THRESHOLD);
	else if (!rules_of(history->metric)->has_ranges)
		policy->threshold = DEFAULT_THRESHOLD;
	for (size_t i = 0, count; i < option_given(options, OPT_ACCEPT); i++) {
		if (history_runs_until(history, option_nth(options, OPT_ACCEPT, i), &count, err))
			return error_set(err, "--accept: %s", err->text);
		policy->accepted = MAX(policy->accepted, count);
	}
	return 0;
}

int history_open(struct history *history, struct history_view *view, const struct options *options,
		 struct error *err)
{
	struct history_policy policy = { 0 };
	AUTO_WORDS names = { 0 };
	AUTO_PICK pick = { 0 };

	view->history = history;
	view->axis =
		(enum history_axis)fmax(option_number(options, OPT_AGAINST), HISTORY_BY_EITHER);
	for (size_t i = 0; i < history->nr_tracks; i++)
		words_add(&names, "%s", history->tracks[i].name);
	if (gate_check(options, history->metric, err) ||
	    choose_policy(&policy, history, options, err) ||
	    pick_from_options(&pick, options, &names, true, err))
		return -1;
	for (size_t i = 0; i < history->nr_tracks; i++)
		history->tracks[i].ignored = json_object_get(pick.ignored, history->tracks[i].name);
	history_judge(history, policy);
	history_pick(view, &pick);
	return 0;
}
