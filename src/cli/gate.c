/* --fail-on, for a comparison. */
#include "cli/cli.h"

#include <string.h>

#define MOST_NAMED_ROWS 20

int gate_check(const struct options *options, const struct metric *metric, struct error *err)
{
	const struct rules *rules = rules_of(metric);
	const char *given = option_text(options, OPT_FAIL_ON), *word = verdict_name(rules->worse);

	if (given && strcmp(given, word))
		return error_set(err, "--fail-on takes only '%s' for %s, not '%s'", word,
				 rules->several, given);
	if (rules->has_ranges && option_given(options, OPT_THRESHOLD))
		return error_set(err,
				 "--threshold is for times; between %s, any difference that "
				 "repeats has a verdict",
				 rules->several);
	return 0;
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

	AUTO_FREE char *title = row_title(change->name, change->tasks);

	if (row_has_figure(change->row))
		say("--fail-on %s: %s failed in %zu of the %zu runs of %s, and in %zu of the "
		    "baseline's",
		    word, title, change->row->nr_failed, change->row->nr_runs,
		    comparison->labels.at[change->side], change->baseline->nr_failed);
	else
		say("--fail-on %s: %s has a %s in the baseline, but %s", word, title,
		    rules_of(change->metric)->one, change->reason);
	return true;
}

/* Gives how many of the changes are bad in a metric of that kind. */
static size_t add_grounds(struct words *grounds, const struct change *changes, size_t count,
			  enum metric_kind kind)
{
	const size_t before = grounds->count;

	for (size_t i = 0; i < count; i++)
		if (changes[i].metric->kind == kind && change_is_bad(&changes[i]))
			words_give(grounds, change_grounds(&changes[i]));
	return grounds->count - before;
}

static bool say_if_worse(const struct comparison *comparison, size_t rows, const char *word)
{
	const struct rules *rules = rules_of(comparison->metric);
	AUTO_WORDS grounds = { 0 };
	size_t bad = add_grounds(&grounds, comparison->changes, comparison->nr_changes,
				 comparison->metric->kind);

	if (bad)
		say("--fail-on %s: %zu of %zu rows %s", word, bad, rows,
		    bad == 1 ? rules->is_worse : rules->are_worse);
	for (struct metric any = { 0 }; any.kind < NR_METRIC_KINDS; any.kind++) {
		rules = rules_of(&any);
		bad = add_grounds(&grounds, comparison->others, comparison->nr_others, any.kind);
		if (bad)
			say("--fail-on %s: %zu %s%s %s", word, bad, rules->noun,
			    bad == 1 ? "" : "s", bad == 1 ? rules->is_worse : rules->are_worse);
	}
	for (size_t i = 0; i < grounds.count && i < MOST_NAMED_ROWS; i++)
		say("  %s", grounds.at[i]);
	if (grounds.count > MOST_NAMED_ROWS)
		say("  and %zu more, which the table lists", grounds.count - MOST_NAMED_ROWS);
	return grounds.count;
}

/* Or a baseline that can no longer be compared would let every later kernel pass. */
static bool say_if_incomparable(const struct comparison *comparison)
{
	for (size_t i = 0; rules_of(comparison->metric)->has_ranges && i < comparison->nr_changes;
	     i++) {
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

int gate_status(const struct options *options, const struct view *view)
{
	const struct comparison *comparison = view->comparison;
	const char *word = option_text(options, OPT_FAIL_ON);
	size_t rows = 0, unjudged = 0;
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
	if (say_if_worse(comparison, rows, word) || broken ||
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
