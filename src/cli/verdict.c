#include "cli/verdict.h"

#include "report/parts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const struct cli_option verdict_options[] = {
	{ "threshold", "PERCENT", "the smallest change that matters; the default is 1%", 0 },
	{ "fail-on", "slower",
	  "exit with status 1 if any row but a control is slower, or fails more often", 0 },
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

	*policy = (struct verdict_policy){ .threshold = NAN, .fail_on_slower = fail_on != NULL };
	if (fail_on && strcmp(fail_on, "slower"))
		return error_set(err, "--fail-on takes only 'slower', not '%s'", fail_on);
	return threshold ? parse_threshold(threshold, &policy->threshold, err) : 0;
}

static double failed_share(const struct row *row)
{
	return row->nr_runs ? (double)row->nr_failed / (double)row->nr_runs
			    : row->status == ROW_FAILED;
}

/* A row that no longer works, or works less often, is worse than one that is slower. */
static bool say_if_broken(const struct change *change, const struct comparison *comparison)
{
	if (!row_has_time(change->baseline) || !change->row ||
	    failed_share(change->row) <= failed_share(change->baseline))
		return false;

	char *title = row_title(change->name, change->copies);

	if (row_has_time(change->row))
		say("--fail-on slower: %s failed in %zu of the %zu runs of %s, and in %zu of the "
		    "baseline's",
		    title, change->row->nr_failed, change->row->nr_runs,
		    comparison->labels.at[change->side], change->baseline->nr_failed);
	else
		say("--fail-on slower: %s has a time in the baseline, but %s", title,
		    change->reason);
	free(title);
	return true;
}

int verdict_exit_status(const struct verdict_policy *policy, const struct comparison *comparison)
{
	size_t rows = 0, slower = 0, unjudged = 0, tails = 0;
	bool broken = false;

	if (!policy->fail_on_slower)
		return EXIT_DONE;
	for (size_t i = 0; i < comparison->nr_changes; i++) {
		const struct change *change = &comparison->changes[i];

		if (change_is_of_control(change))
			continue;
		rows++;
		broken |= say_if_broken(change, comparison);
		slower += change->verdict == VERDICT_SLOWER;
		unjudged += !change_is_settled(change);
	}
	for (size_t i = 0; i < comparison->nr_others; i++)
		tails += comparison->others[i].verdict == VERDICT_SLOWER &&
			 !change_is_of_control(&comparison->others[i]);
	if (slower)
		say("--fail-on slower: %zu of %zu rows %s slower", slower, rows,
		    slower == 1 ? "is" : "are");
	if (tails)
		say("--fail-on slower: %zu percentile%s slower", tails,
		    tails == 1 ? " is" : "s are");
	if (slower || tails || broken)
		return EXIT_FAILED;
	if (unjudged)
		say_warning(
			"--fail-on slower could not judge %zu of %zu rows: they are descriptive, "
			"inconclusive or not measured",
			unjudged, rows);
	if (!rows)
		say_warning("--fail-on slower had only controls to judge, which never fail it");
	return EXIT_DONE;
}
