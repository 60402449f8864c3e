#include "cli/verdict.h"

#include "report/counts.h"
#include "report/parts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_NAMED_ROWS 20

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
	return change->verdict == (change->metric == count_metric ? VERDICT_MORE : VERDICT_SLOWER);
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

char *verdict_grounds(const struct change *change, const struct comparison *comparison)
{
	struct words title = { 0 };
	char *amount = change->metric == count_metric
			       ? count_change_text(change)
			       : xstrdup(change_text(change->ratio.value).text);

	words_give(&title, row_title(change->name, change->tasks));
	if (change->metric != comparison->metric)
		words_add(&title, "%s", change->metric->title);
	if (comparison->nr_sides > 2)
		words_add(&title, "in %s", comparison->labels.at[change->side]);
	words_add(&title, "(%s)", amount);
	free(amount);
	return words_take(&title, " ");
}

/* Gives how many of the changes are bad. */
static size_t add_grounds(struct words *grounds, const struct comparison *comparison,
			  const struct change *changes, size_t count)
{
	const size_t before = grounds->count;

	for (size_t i = 0; i < count; i++)
		if (verdict_is_bad(&changes[i]) && !change_is_of_control(&changes[i]))
			words_give(grounds, verdict_grounds(&changes[i], comparison));
	return grounds->count - before;
}

static bool say_if_worse(const struct comparison *comparison, size_t rows)
{
	struct words grounds = { 0 };
	const size_t worse =
		add_grounds(&grounds, comparison, comparison->changes, comparison->nr_changes);
	const size_t tails =
		add_grounds(&grounds, comparison, comparison->others, comparison->nr_others);

	if (worse && comparison->metric == count_metric)
		say("--fail-on more: %zu of %zu rows %s more work", worse, rows,
		    worse == 1 ? "does" : "do");
	else if (worse)
		say("--fail-on slower: %zu of %zu rows %s slower", worse, rows,
		    worse == 1 ? "is" : "are");
	if (tails)
		say("--fail-on slower: %zu percentile%s slower", tails,
		    tails == 1 ? " is" : "s are");
	for (size_t i = 0; i < grounds.count && i < MOST_NAMED_ROWS; i++)
		say("  %s", grounds.at[i]);
	if (grounds.count > MOST_NAMED_ROWS)
		say("  and %zu more, which the table lists", grounds.count - MOST_NAMED_ROWS);
	words_free(&grounds);
	return worse || tails;
}

/* Or a baseline that can no longer be compared would let every later kernel pass. */
static bool say_if_incomparable(const struct comparison *comparison)
{
	for (size_t i = 0; comparison->metric == count_metric && i < comparison->nr_changes; i++) {
		const struct change *change = &comparison->changes[i];

		if (change->obstacle == OBSTACLE_SIDE_WORK ||
		    change->obstacle == OBSTACLE_ROW_WORK) {
			say("--fail-on more: %s cannot be judged, since %s. Count both sides anew, "
			    "with one syscost and one QEMU",
			    change->obstacle == OBSTACLE_ROW_WORK
				    ? change->name
				    : comparison->labels.at[change->side],
			    change->reason);
			return true;
		}
	}
	return false;
}

int verdict_exit_status(const struct verdict_policy *policy, const struct comparison *comparison)
{
	size_t rows = 0, unjudged = 0;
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
		unjudged += !change_is_settled(change);
	}
	if (say_if_worse(comparison, rows) || broken ||
	    (unjudged == rows && say_if_incomparable(comparison)))
		return EXIT_FAILED;
	if (unjudged)
		say_warning("--fail-on %s could not judge %zu of %zu rows: they are descriptive, "
			    "inconclusive or not measured",
			    word, unjudged, rows);
	if (!rows)
		say_warning("--fail-on %s had only controls to judge, which never fail it", word);
	return EXIT_DONE;
}
