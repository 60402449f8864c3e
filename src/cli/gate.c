/* --fail-on, for a comparison. */
#include "analysis/reach.h"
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
	if (option_given(options, OPT_IGNORE) && !given && !option_given(options, OPT_BISECT))
		return error_set(err, "--ignore is for --fail-on; to hide rows, use --only");
	return 0;
}

bool change_decides(const struct change *change, const struct pick *pick)
{
	return !change_is_of_control(change) && !json_object_get(pick->ignored, change->name);
}

static double failed_share(const struct row *row)
{
	return row->nr_runs ? (double)row->nr_failed / (double)row->nr_runs
			    : row->status == ROW_FAILED;
}

/* A row that no longer works, or works less often, is worse than one that is slower. */
static void add_if_broken(struct words *lines, const struct change *change)
{
	if (!row_has_figure(change->baseline) ||
	    (row_has_figure(change->row) &&
	     failed_share(change->row) <= failed_share(change->baseline)))
		return;

	if (row_has_figure(change->row))
		words_add(lines,
			  "%s failed in %zu of the %zu runs of %s, and in %zu of the baseline's",
			  change->title, change->row->nr_failed, change->row->nr_runs,
			  change->comparison->labels.at[change->side], change->baseline->nr_failed);
	else
		words_add(lines, "%s has a %s in the baseline, but %s%s", change->title,
			  rules_of(change->metric)->one, change->row ? "" : "is ", change->reason);
}

/* Or a baseline that was saved in haste would let every later kernel pass. */
static void add_if_suspect(struct words *lines, const struct change *change)
{
	for (size_t i = 0; i <= change->nr_others; i++) {
		const struct change *part = i ? &change->others[i - 1] : change;

		if (part->suspect)
			words_add(lines,
				  "%s seems to have grown%s%s, but %s; count without --quick or "
				  "--boots",
				  change->title, i ? " in " : "", i ? part->metric->title : "",
				  part->reason);
	}
}

static void say_lines(const char *prefix, const struct words *lines)
{
	for (size_t i = 0; i < lines->count && i < MOST_NAMED_ROWS; i++)
		say("%s%s", prefix, lines->at[i]);
	if (lines->count > MOST_NAMED_ROWS)
		say("%sand %zu more, which the table lists", prefix,
		    lines->count - MOST_NAMED_ROWS);
}

/* Gives how many of the changes are bad in a metric of that kind. */
static size_t add_grounds(struct words *grounds, const struct change *changes, size_t count,
			  enum metric_kind kind, const struct pick *pick)
{
	const size_t before = grounds->count;

	for (size_t i = 0; i < count; i++)
		if (changes[i].metric->kind == kind && change_is_bad(&changes[i]) &&
		    change_decides(&changes[i], pick))
			words_give(grounds, change_grounds(&changes[i]));
	return grounds->count - before;
}

static bool say_if_worse(const struct comparison *comparison, const struct pick *pick, size_t rows,
			 const char *word)
{
	const struct rules *rules = rules_of(comparison->metric);
	AUTO_WORDS grounds = { 0 };
	size_t bad = add_grounds(&grounds, comparison->changes, comparison->nr_changes,
				 comparison->metric->kind, pick);

	if (bad)
		say("--fail-on %s: %zu of %zu rows %s", word, bad, rows,
		    bad == 1 ? rules->is_worse : rules->are_worse);
	for (struct metric any = { 0 }; any.kind < NR_METRIC_KINDS; any.kind++) {
		rules = rules_of(&any);
		bad = add_grounds(&grounds, comparison->others, comparison->nr_others, any.kind,
				  pick);
		if (bad)
			say("--fail-on %s: %zu %s%s %s", word, bad, rules->noun,
			    bad == 1 ? "" : "s", bad == 1 ? rules->is_worse : rules->are_worse);
	}
	say_lines("  ", &grounds);
	return grounds.count;
}

/* What it would take to judge a row that both sides have. A new string. */
static char *remedy(const struct change *change)
{
	const struct comparison *comparison = change->comparison;
	const bool counts = rules_of(change->metric)->has_ranges;
	const char *sample = sampling_name(comparison->sampling);

	if (change->obstacle)
		return xasprintf("since %s. %s", change->reason,
				 counts ? "Count both sides anew, with one syscost and one QEMU"
					: "Measure both sides anew, alike and undisturbed");
	if (counts)
		return xasprintf("since %s. It takes rows whose counts repeat", change->reason);
	if (change->verdict == VERDICT_DESCRIPTIVE)
		return xasprintf(
			"since so few %ss cannot tell a change from drift. It takes 'syscost "
			"ab', or a directory of %zu %ss for each side",
			sample, comparison->samples_needed, sample);
	if (change->samples_to_settle)
		return xasprintf(
			"since it is inconclusive. It takes about %zu %ss, or a larger --threshold",
			change->samples_to_settle, sample);
	return xstrdup(
		"since it is inconclusive. It takes a quieter machine, or a larger --threshold");
}

static bool say_if_unjudged(const struct comparison *comparison, size_t side,
			    const struct pick *pick, const char *word)
{
	const struct change *example = NULL;
	bool some_decides = false;

	for (size_t row = 0; row < comparison->nr_rows; row++) {
		const struct change *change = comparison_at(comparison, row, side);

		if (!change_decides(change, pick))
			continue;
		if (change_is_settled(change))
			return false;
		some_decides = true;
		if (!example && change->obstacle != OBSTACLE_ABSENT)
			example = change;
	}

	AUTO_FREE char *how = example ? remedy(example) : NULL;
	const char *label = comparison->labels.at[side];

	if (example)
		say("--fail-on %s judged no row of %s: %s cannot be judged, %s", word, label,
		    example->name, how);
	else
		say("--fail-on %s judged no row of %s: it takes a row that %s", word, label,
		    some_decides ? "both sides have measured" : "is neither a control nor ignored");
	return true;
}

/* A count that never ran the patch would let any patch pass. */
static bool say_if_unreached(const struct comparison *comparison, size_t side, const char *word)
{
	const enum reach outcome = reach_outcome(reach_of_side(comparison, side));

	if (outcome == REACH_NOTHING_RAN)
		say("--fail-on %s: nothing ran the change in %s, so its cost is not known", word,
		    comparison->labels.at[side]);
	else if (outcome == REACH_UNKNOWN && sides_are_of_patches(comparison->sides))
		say("--fail-on %s: without lines, it is not known whether anything ran the change "
		    "in %s",
		    word, comparison->labels.at[side]);
	else
		return false;
	return true;
}

int gate_status(const struct options *options, const struct comparison *comparison,
		const struct pick *pick)
{
	const char *word = option_text(options, OPT_FAIL_ON);
	size_t rows = 0, unjudged = 0, tolerated = 0;
	AUTO_WORDS lines = { 0 };

	if (!word)
		return EXIT_DONE;
	for (size_t i = 0; i < comparison->nr_changes; i++) {
		const struct change *change = &comparison->changes[i];

		if (!change_decides(change, pick))
			continue;
		rows++;
		add_if_broken(&lines, change);
		add_if_suspect(&lines, change);
		unjudged += !change_is_settled(change);
		tolerated += change->tolerated;
	}

	AUTO_FREE char *prefix = xasprintf("--fail-on %s: ", word);

	say_lines(prefix, &lines);
	if (tolerated)
		say("%s%zu of %zu rows grew by no more than --threshold, and pass", prefix,
		    tolerated, rows);

	bool failed = say_if_worse(comparison, pick, rows, word) || lines.count;

	for (size_t side = 1; side < comparison->nr_sides; side++)
		failed |= say_if_unreached(comparison, side, word);
	for (size_t side = 1; !failed && side < comparison->nr_sides; side++)
		failed = say_if_unjudged(comparison, side, pick, word);
	if (!failed && unjudged)
		say_warning("--fail-on %s could not judge %zu of %zu rows: they are descriptive, "
			    "inconclusive or not measured",
			    word, unjudged, rows);
	return failed ? EXIT_FAILED : EXIT_DONE;
}
