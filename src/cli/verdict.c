#include "cli/verdict.h"

#include "compare/counts.h"
#include "report/parts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const struct cli_option verdict_options[] = {
	{ "threshold", "PERCENT", "the smallest change that matters; the default is 1%", 0 },
	{ "fail-on", "slower",
	  "exit with status 1 if any row but a control is slower, or fails more often; for saved "
	  "counts, --fail-on more",
	  0 },
	{ 0 },
};

static int parse_threshold(const char *text, double *threshold, struct error *err)
{
	char *end;
	const double percent = strtod(text, &end);
	const char *rest = end + strspn(end, " ");

	if (end == text || (*rest && strcmp(rest, "%")) || !(percent >= 0 && percent <= 100))
		return error_set(
			err,
			"--threshold takes a percentage from 0 to 100, such as 2 or 0.5%%, "
			"not '%s'",
			text);
	*threshold = percent / 100;
	return 0;
}

int verdict_parse(const struct args *args, struct verdict_policy *policy, struct error *err)
{
	const char *threshold = arg_value(args, "threshold"), *fail_on = arg_value(args, "fail-on");

	*policy = (struct verdict_policy){ .threshold = NAN, .fail_on = fail_on };
	return threshold ? parse_threshold(threshold, &policy->threshold, err) : 0;
}

int verdict_check(const struct verdict_policy *policy, bool counted, struct error *err)
{
	const char *word = counted ? "more" : "slower";

	if (policy->fail_on && strcmp(policy->fail_on, word))
		return error_set(err, "--fail-on takes only '%s' for %s, not '%s'", word,
				 counted ? "counts" : "times", policy->fail_on);
	if (counted && !isnan(policy->threshold))
		return error_set(err, "--threshold is for times; between counts, any difference "
				      "that repeats has a verdict");
	return 0;
}

bool verdict_is_bad(const struct change *change)
{
	return change->metric == count_metric ? count_is_worse(change)
					      : change->verdict == VERDICT_SLOWER;
}

static double failed_share(const struct row *row)
{
	return row->nr_runs ? (double)row->nr_failed / (double)row->nr_runs
			    : row->status == ROW_FAILED;
}

/* A row that no longer works, or works less often, is worse than one that is slower. */
static bool say_if_broken(const struct change *change, const struct comparison *comparison,
			  const char *word)
{
	if (!row_has_figure(change->baseline) || !change->row ||
	    failed_share(change->row) <= failed_share(change->baseline))
		return false;

	char *title = row_title(change->name, change->tasks);

	if (row_has_figure(change->row))
		say("--fail-on %s: %s failed in %zu of the %zu runs of %s, and in %zu of the "
		    "baseline's",
		    word, title, change->row->nr_failed, change->row->nr_runs,
		    comparison->labels.at[change->side], change->baseline->nr_failed);
	else
		say("--fail-on %s: %s has a %s in the baseline, but %s", word, title,
		    change->baseline->count ? "count" : "time", change->reason);
	free(title);
	return true;
}

int verdict_exit_status(const struct verdict_policy *policy, const struct comparison *comparison)
{
	size_t rows = 0, slower = 0, unjudged = 0, tails = 0;
	const char *word = policy->fail_on;
	bool broken = false;

	if (!word)
		return EXIT_DONE;
	for (size_t i = 0; i < comparison->nr_changes; i++) {
		const struct change *change = &comparison->changes[i];

		if (change_is_of_control(change))
			continue;
		rows++;
		broken |= say_if_broken(change, comparison, word);
		slower += verdict_is_bad(change);
		unjudged += !change_is_settled(change);
	}
	for (size_t i = 0; i < comparison->nr_others; i++)
		tails += comparison->others[i].verdict == VERDICT_SLOWER &&
			 !change_is_of_control(&comparison->others[i]);
	if (slower && comparison->metric == count_metric)
		say("--fail-on more: %zu of %zu rows %s more work", slower, rows,
		    slower == 1 ? "does" : "do");
	else if (slower)
		say("--fail-on slower: %zu of %zu rows %s slower", slower, rows,
		    slower == 1 ? "is" : "are");
	if (tails)
		say("--fail-on slower: %zu percentile%s slower", tails,
		    tails == 1 ? " is" : "s are");
	if (slower || tails || broken)
		return EXIT_FAILED;
	if (unjudged)
		say_warning("--fail-on %s could not judge %zu of %zu rows: they are descriptive, "
			    "inconclusive or not measured",
			    word, unjudged, rows);
	if (!rows)
		say_warning("--fail-on %s had only controls to judge, which never fail it", word);
	return EXIT_DONE;
}
