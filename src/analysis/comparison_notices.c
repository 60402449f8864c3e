/* What else than the difference between the sides could have moved a ratio. */
#include "analysis/judging.h"
#include "analysis/runs.h"
#include "result/conditions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Without an interval, a control has to move this far before it is worth a warning. */
#define CONTROL_SLACK 0.02

static void check_side(struct comparison *comparison, size_t side)
{
	const size_t against = sides_baseline(comparison->sides, side);
	const struct result *const results[] = { comparison->results[against],
						 comparison->results[side] };
	const char *first = comparison->labels.at[against], *second = comparison->labels.at[side];

	conditions_warn(&comparison->notices, results, NULL, first, second);
	for (size_t row = 0; row < comparison->nr_rows; row++) {
		const struct change *change = comparison_at(comparison, row, side);

		if (change->obstacle == OBSTACLE_ROW_WORK)
			notices_add(&comparison->notices, "work",
				    "a row of %s has no verdict, since %s", second, change->reason);
		if (change->obstacle == OBSTACLE_CONTENTION)
			notices_add(&comparison->notices, NOTICE_CONTENTION,
				    "other work had more of the CPU in one of %s and %s, which can "
				    "pass for a change in the rows that say so",
				    first, second);
		if (change->verdict != VERDICT_NONE)
			conditions_warn(&comparison->notices, results,
					(const struct row *[]){ change->baseline, change->row },
					first, second);
	}
}

static bool control_moved(const struct comparison *comparison, const struct change *change)
{
	if (isnan(change->ratio.value) || !change->row->control)
		return false;
	if (isnan(change->ratio.low))
		return fabs(change->ratio.value - 1) > fmax(comparison->threshold, CONTROL_SLACK);
	return change->verdict == VERDICT_SLOWER || change->verdict == VERDICT_FASTER;
}

/* How many stretches of one side the runs form in time; 0 if that is not known. */
static size_t count_blocks(const struct saved_side *a, const struct saved_side *b)
{
	size_t i = 0, j = 0, blocks = 0;
	bool on_a = false;

	/* Runs without a time come first. */
	if (!a->runs[0]->started || !b->runs[0]->started)
		return 0;
	while (i < a->nr_runs || j < b->nr_runs) {
		const int order = i == a->nr_runs ? 1
				  : j == b->nr_runs
					  ? -1
					  : strcmp(a->runs[i]->started, b->runs[j]->started);
		/* Runs that began in the same second get the benefit of the doubt. */
		const bool next_on_a = order ? order < 0 : !on_a;

		blocks += !blocks || next_on_a != on_a;
		on_a = next_on_a;
		++*(on_a ? &i : &j);
	}
	return blocks;
}

static bool share_a_run(const struct sides *sides, size_t side)
{
	struct fingerprints seen = { 0 };
	size_t count;
	AUTO_FREE const struct result **runs = sides_runs(sides, side, &count);

	for (size_t i = 0; i < count; i++)
		fingerprints_add(&seen, runs[i]);
	free(seen.at);
	return seen.count < count;
}

/* The most samples behind any of the side's intervals; 0 if it has none. */
static size_t samples_judged(const struct comparison *comparison, size_t side)
{
	size_t samples = 0;

	for (size_t row = 0; row < comparison->nr_rows; row++)
		if (!isnan(comparison_at(comparison, row, side)->ratio.low))
			samples = MAX(samples, comparison_at(comparison, row, side)->samples);
	return samples;
}

static void check_order(struct comparison *comparison, const struct saved_side *base,
			const struct saved_side *other, size_t samples)
{
	const size_t blocks = count_blocks(base, other);

	if (!blocks) {
		notices_add(&comparison->notices, "order",
			    "not every run says when it began, so it is unknown whether %s and %s "
			    "were measured in alternation",
			    base->label, other->label);
	} else if (blocks < samples) {
		comparison->in_blocks = true;
		notices_add(
			&comparison->notices, "order",
			"%s and %s were not measured in alternation, so drift in the machine can "
			"pass for a change; alternate the sides",
			base->label, other->label);
	}
}

static void check_runs(struct comparison *comparison, const struct saved_side *saved)
{
	size_t unknown_boots = 0;

	for (size_t i = 0; i < saved->nr_runs; i++)
		unknown_boots += !run_boot(saved->runs[i]);
	if (comparison->sampling == SAMPLING_BOOTS && unknown_boots && saved->nr_runs > 1)
		notices_add(
			&comparison->notices, "boots",
			"%zu of the runs in %s do not say which boot they come from, and do not "
			"count as further boots",
			unknown_boots, saved->label);
}

/* Such a run cannot be seen to differ in its kernel, so it is counted as if it did not. */
static bool has_unknown_kernel(const struct saved_side *saved)
{
	for (size_t i = 0; i < saved->nr_runs; i++) {
		const struct result *run = saved->runs[i];

		if (!json_text_at(run->host, "kernel.release") ||
		    (!run_boot(run) && !json_is_array(json_at(run->host, "kernel.parameters"))))
			return true;
	}
	return false;
}

static void check_independence(struct comparison *comparison, const struct saved_side *base,
			       const struct saved_side *other)
{
	if (comparison->sampling == SAMPLING_RUNS &&
	    (has_unknown_kernel(base) || has_unknown_kernel(other)))
		notices_add(
			&comparison->notices, "boots",
			"not every run in %s and %s names its kernel, boot parameters and boot, "
			"so the verdicts assume that each run is from a boot of its own, or that "
			"all share one kernel and its parameters",
			base->label, other->label);
}

static void check_repeats(struct comparison *comparison, const struct sides *sides)
{
	const struct saved_side *base = &sides->at[0];

	check_runs(comparison, base);
	for (size_t side = 1; side < sides->count; side++) {
		const struct saved_side *other = &sides->at[side];
		const size_t samples = samples_judged(comparison, side);

		check_runs(comparison, other);
		if (share_a_run(sides, side))
			notices_add(&comparison->notices, "copy",
				    "the same run is in both %s and %s", base->label, other->label);
		if (samples) {
			check_order(comparison, base, other, samples);
			check_independence(comparison, base, other);
		}
	}
}

static void check_screening(struct comparison *comparison)
{
	size_t unbounded = 0;

	for (size_t i = 0; i < comparison->nr_changes; i++)
		unbounded +=
			comparison->changes[i].screened && isnan(comparison->changes[i].could_hide);
	if (unbounded)
		notices_add(
			&comparison->notices, "unscreened",
			"the run ended before %zu of %zu rows had the %zu pairs of a screening, "
			"so they could hide any change",
			unbounded, comparison->nr_compared, running_pairs_needed(1));
}

void comparison_check(struct comparison *comparison)
{
	for (size_t side = 1; side < comparison->nr_sides; side++)
		check_side(comparison, side);
	for (size_t i = 0; i < comparison->nr_changes; i++) {
		const struct change *change = &comparison->changes[i];

		if (control_moved(comparison, change))
			notices_add(&comparison->notices, "control-moved",
				    "the control %s moved by %+.1f%% in %s. It never enters the "
				    "kernel, so other rows may have moved for the same reason",
				    change->name, 100 * (change->ratio.value - 1),
				    comparison->labels.at[change->side]);
	}
	check_screening(comparison);
	if (!comparison->nr_compared)
		notices_add(&comparison->notices, "nothing-compared",
			    "no row was measured on both sides");
	if (!comparison->sides->paired && !rules_of(comparison->metric)->has_ranges)
		check_repeats(comparison, comparison->sides);
}
