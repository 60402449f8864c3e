#include "analysis/metrics/instructions.h"

#include "analysis/causes/causes.h"
#include "analysis/reach.h"
#include "result/derived.h"

#include <math.h>
#include <stdlib.h>

/* A function that changes in so many rows at once needs no more boots than a single row does. */
#define WIDESPREAD_ROWS 32
/* Rows with new stalls come first, since their instructions do not show what they cost. */
#define BEFORE_ANY_SIZE 1e6

size_t boots_needed(size_t nr_rows)
{
	size_t boots = 1;

	/* If each boot tosses a coin for each row, so often do the sides get opposite faces. */
	while (2 * (double)nr_rows > ALPHA * pow(4, (double)boots))
		boots++;
	return boots;
}

bool counts_are_exact(struct estimate before, struct estimate after)
{
	return before.low == before.high && after.low == after.high;
}

/* A few boots do not show the whole of a range, so the gap has to be wider than either. */
bool counts_are_apart(struct estimate before, struct estimate after)
{
	return fmax(after.low - before.high, before.low - after.high) >
	       fmax(before.high - before.low, after.high - after.low);
}

/* The side's less the baseline's, where they are apart. */
static json_t *group_changes(const struct change *change, const char *group)
{
	const json_t *base = change->baseline->count, *count = change->row->count;
	json_t *changes = json_object(), *names = json_object(), *value;
	const char *name;

	json_object_update(names, json_at(base, group));
	json_object_update(names, json_at(count, group));
	json_object_foreach(names, name, value) {
		const struct estimate before = count_part(base, group, name);
		const struct estimate after = count_part(count, group, name);

		if (counts_are_apart(before, after))
			json_set_number(changes, name, after.value - before.value);
	}
	json_decref(names);
	return changes;
}

static bool varies(const json_t *count, const char *function)
{
	return count_part(count, COUNT_FUNCTIONS, function).low <
	       count_part(count, COUNT_FUNCTIONS, function).high;
}

/* Takes the ITS thunks and the no-ops out of the functions' changes. Gives their sum. */
static double set_placement_apart(const struct change *change, json_t *functions)
{
	json_t *nops = group_changes(change, COUNT_NOPS), *value;
	const double whole = totals_sum(functions);
	const char *name;
	void *next;

	json_object_foreach(nops, name, value)
		if (json_object_get(functions, name) ||
		    !(varies(change->baseline->count, name) || varies(change->row->count, name)))
			totals_add(functions, name, -json_number_value(value));
	json_object_foreach_safe(functions, next, name, value)
		if (function_is_placement(name) || json_number_value(value) == 0)
			json_object_del(functions, name);
	json_object_del(change->events, count_events[EVENT_NOPS].key);
	json_decref(nops);
	return whole - totals_sum(functions);
}

bool uses_its_thunks(const json_t *host)
{
	return text_starts(
		json_text_at(host, "mitigations.vulnerabilities.indirect_target_selection"),
		"Mitigation");
}

bool is_same_build(const json_t *host, const json_t *other)
{
	const char *build = json_at(host, "kernel.build_id") ? "kernel.build_id" : "kernel.build";

	return json_equal(json_at(host, build), json_at(other, build));
}

/* Within one build nothing has moved, and with ITS on one side only its thunks are the point. */
bool code_may_have_moved(const json_t *host, const json_t *other)
{
	return !is_same_build(host, other) && uses_its_thunks(host) == uses_its_thunks(other);
}

static bool some_event_rises(const json_t *events, size_t nr_events)
{
	for (size_t i = 0; i < nr_events; i++)
		if (totals_at(events, count_events[i].key) > 0)
			return true;
	return false;
}

bool events_stall_more(const json_t *events)
{
	return some_event_rises(events, NR_STALLING_EVENTS);
}

/* One locked instruction on a shared line can cost more than any number of plain ones. */
static enum verdict verdict_with_events(const struct change *change)
{
	const bool tied = change->of_instructions == VERDICT_SAME;

	return some_event_rises(change->events, tied ? NR_COSTLY_EVENTS : NR_STALLING_EVENTS)
		       ? VERDICT_MORE
		       : change->of_instructions;
}

/*
 * Where the row runs nothing that a patch has changed, both sides run the same code. So a boot of
 * each is two of that, and if they agree in every function, the count has repeated.
 */
static bool repeats_across_patch(const struct change *change, json_t *functions)
{
	const struct estimate before = count_total(change->baseline->count),
			      after = count_total(change->row->count);

	return side_patch(change->comparison, change->side) && counts_are_exact(before, after) &&
	       !json_object_size(functions) && !change_meets_patch(change);
}

static void judge(struct change *change, const struct comparison *comparison)
{
	const json_t *base = change->baseline->count, *count = change->row->count;
	AUTO_JSON *functions = group_changes(change, COUNT_FUNCTIONS);
	struct estimate after = count_total(count);

	change->events = group_changes(change, COUNT_EVENTS);
	if (code_may_have_moved(comparison->results[change->against]->host,
				comparison->results[change->side]->host))
		change->placement = set_placement_apart(change, functions);
	after.low -= change->placement;
	after.high -= change->placement;
	change->difference.value = change->after - change->before - change->placement;
	change->samples = (size_t)fmin(count_boots(base), count_boots(count));
	if (counts_are_apart(count_total(base), after))
		change->of_instructions =
			change->difference.value > 0 ? VERDICT_MORE : VERDICT_FEWER;
	else if ((count_is_exact(base) && count_is_exact(count)) ||
		 repeats_across_patch(change, functions))
		change->of_instructions = VERDICT_SAME;
	else
		change->of_instructions = VERDICT_INCONCLUSIVE;
	change->verdict = verdict_with_events(change);
	change->functions = functions_with_moves(functions, base, count);
	change->causes = change->obstacle ? NULL : causes_of_change(change);
}

void want_samples(struct change *change, size_t needed)
{
	change->samples_to_settle = needed;
	change->reason = xasprintf(
		"it takes %zu boots a side to tell a difference from chance, and there are %zu",
		needed, change->samples);
}

static void withhold(struct change *change)
{
	change->verdict = change->of_instructions = VERDICT_INCONCLUSIVE;
	json_array_clear(change->functions);
	json_array_clear(change->causes);
	json_object_clear(change->events);
}

/* Adds each function that has changed, or that holds a cause. */
static void names_in(struct words *names, const struct change *change)
{
	for (size_t i = 0; i < json_array_size(change->functions); i++)
		words_add(names, "%s", json_text_at(json_array_get(change->functions, i), "name"));
	for (size_t i = 0; i < json_array_size(change->causes); i++) {
		const json_t *cause = json_array_get(change->causes, i);

		words_add_once(names, json_text_at(cause, "inlined_in")
					      ?: json_text_at(cause, "function"));
	}
}

/* rows has the number of rows in which each function has changed. */
static void check_boots(struct change *change, const json_t *rows, size_t needed)
{
	AUTO_WORDS names = { 0 };
	size_t widespread = 0;

	names_in(&names, change);
	for (size_t i = 0; i < names.count; i++)
		widespread += totals_at(rows, names.at[i]) >= WIDESPREAD_ROWS;
	if (widespread && widespread == names.count)
		needed = boots_needed(1);
	if (change->obstacle) {
		withhold(change);
	} else if (change->samples < needed && count_has_moved(change)) {
		change->suspect = change->verdict == VERDICT_MORE;
		withhold(change);
		want_samples(change, needed);
	} else if (!change_is_settled(change)) {
		if (change->samples < 2 && change_meets_patch(change))
			change->samples_to_settle = 2;
		change->reason = xstrdup(change->samples > 1
						 ? "the counts vary by as much as they differ"
						 : "one boot cannot show whether a count repeats");
	} else if (change->verdict != change->of_instructions) {
		change->reason = xasprintf(
			"more costly events, %s",
			change->of_instructions == VERDICT_FEWER  ? "though fewer instructions"
			: change->of_instructions == VERDICT_SAME ? "in as many instructions"
								  : "while its instructions vary");
	} else if (change->verdict == VERDICT_MORE &&
		   !some_event_rises(change->events, NR_COSTLY_EVENTS)) {
		change->tolerated =
			change->difference.value <= change->comparison->threshold * change->before;
		change->reason = change->tolerated
					 ? xstrdup("within the threshold, so it fails no gate")
					 : NULL;
	}
}

static void counts_judge(struct comparison *comparison)
{
	comparison->samples_needed = boots_needed(comparison->nr_compared ?: 1);
	comparison->sampling = SAMPLING_BOOTS;
	for (size_t side = 1; side < comparison->nr_sides; side++) {
		struct change *first = &comparison->changes[side - 1];
		const size_t step = comparison->nr_sides - 1;
		json_t *rows = json_object();

		for (size_t row = 0; row < comparison->nr_rows; row++) {
			AUTO_WORDS names = { 0 };

			if (first[row * step].obstacle != OBSTACLE_ABSENT)
				judge(&first[row * step], comparison);
			names_in(&names, &first[row * step]);
			for (size_t i = 0; i < names.count; i++)
				totals_add(rows, names.at[i], 1);
		}
		for (size_t row = 0; row < comparison->nr_rows; row++)
			if (first[row * step].obstacle != OBSTACLE_ABSENT)
				check_boots(&first[row * step], rows, comparison->samples_needed);
		json_decref(rows);
	}
}

bool count_has_moved(const struct change *change)
{
	for (size_t i = 0; i < json_array_size(change->functions); i++)
		if (json_number_at(json_array_get(change->functions, i), "change") != 0)
			return true;
	for (size_t i = 0; i < NR_COSTLY_EVENTS; i++)
		if (totals_at(change->events, count_events[i].key) != 0)
			return true;
	return change->verdict == VERDICT_MORE || change->verdict == VERDICT_FEWER ||
	       json_array_size(change->causes);
}

bool count_total_is_settled(const struct change *change)
{
	return change->of_instructions != VERDICT_NONE &&
	       change->of_instructions != VERDICT_INCONCLUSIVE;
}

static struct rank rank_of_count(const struct change *change)
{
	const bool moved = count_has_moved(change);
	const double size = count_total_is_settled(change)
				    ? fabs(change->difference.value) / fmax(change->before, 1)
				    : 0;

	if (change->verdict == VERDICT_MORE)
		return (struct rank){ STANDING_WORSE,
				      size + (events_stall_more(change->events) ? BEFORE_ANY_SIZE
										: 0) };
	if (change->verdict == VERDICT_FEWER)
		return (struct rank){ STANDING_BETTER, size };
	if (change->verdict == VERDICT_SAME)
		return (struct rank){ moved ? STANDING_SHIFTED : STANDING_STEADY, size };
	if (json_array_size(change->causes))
		return (struct rank){ STANDING_SHIFTED, 0 };
	return (struct rank){ moved || change->samples_to_settle ? STANDING_LEANING
								 : STANDING_NOISY,
			      size };
}

const struct rules count_rules = {
	.worse = VERDICT_MORE,
	.better = VERDICT_FEWER,
	.has_ranges = true,
	.judge_all = counts_judge,
	.rank = rank_of_count,
	.is_worse = "does more work",
	.are_worse = "do more work",
	.grounds = count_grounds,
	.text = whole_text,
	.value = count_value,
	.brief = count_brief,
	.change = count_change,
	.one = "count",
	.several = "counts",
	.quantity = "kernel instructions",
	.caveat = COUNTS_ARE_NOT_TIME,
	.details = count_details,
	.blame = count_blame,
};
