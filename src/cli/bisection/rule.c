/*
 * What makes a commit bad: half of what the ends differ by, which leaves the most room for noise.
 */
#include "analysis/metrics/instructions.h"
#include "analysis/metrics/shared.h"
#include "cli/bisection/bisection.h"
#include "result/counts.h"

#include <math.h>
#include <sys/param.h>

#define MOST_DECIDING_ROWS 6

/* In place of a row's growth. */
#define BY_EVENTS 0
#define BY_SHARED_LINES (-1)

#define AUTO_COMPARISON AUTO(comparison_free) struct comparison

static bool shares_more(const struct change *change)
{
	return change_of_shared(change) && change_is_bad(change_of_shared(change));
}

/*
 * A newly shared line outweighs any instructions. Of those, exact rows are the best to go by, then
 * those that vary, then those that only gained events.
 */
static int merit(const struct change *change)
{
	if (shares_more(change))
		return 4;
	if (change->of_instructions != VERDICT_MORE)
		return 1;
	return count_is_exact(change->baseline->count) && count_is_exact(change->row->count) ? 3
											     : 2;
}

static double growth_of(const struct change *change)
{
	return shares_more(change)			 ? BY_SHARED_LINES
	       : change->of_instructions == VERDICT_MORE ? change->difference.value
							 : BY_EVENTS;
}

static void choose_rows(struct bisection *bisection, const struct change *const *worse,
			size_t count)
{
	AUTO_JSON *all = json_object();
	AUTO_WORDS names = { 0 }, chosen = { 0 };
	int best = 0;

	for (size_t i = 0; i < count; i++)
		best = MAX(best, merit(worse[i]));
	for (size_t i = 0; i < count; i++)
		if (merit(worse[i]) == best)
			json_set_number(all, worse[i]->name, growth_of(worse[i]));
	totals_names(&names, all);
	bisection->growth = json_object();
	for (size_t i = 0; i < names.count && i < MOST_DECIDING_ROWS; i++) {
		json_object_set(bisection->growth, names.at[i], json_object_get(all, names.at[i]));
		words_add(&chosen, "%s", names.at[i]);
	}

	AUTO_FREE char *list = words_join(&chosen, " ");

	say("these rows decide: %s", list);
}

static void choose_threshold(struct bisection *bisection, const struct change *const *worse,
			     size_t count)
{
	double ratio = 1;

	for (size_t i = 0; i < count; i++)
		ratio = fmax(ratio, worse[i]->ratio.value);
	bisection->threshold = fmin(floor((sqrt(ratio) - 1) * 1000) / 10, 100);
	say("a commit is bad from a slowdown of %g%%", bisection->threshold);
}

bool bisection_choose_rule(struct bisection *bisection)
{
	AUTO_COMPARISON comparison;
	AUTO_WORDS names = { 0 };
	AUTO_PICK pick = { 0 };
	AUTO_FREE const struct change **worse = NULL;
	struct error ignored;
	size_t count = 0;

	comparison_of_document(&comparison, &bisection->doc);
	for (size_t i = 0; i < comparison.nr_changes; i++)
		words_add_once(&names, comparison.changes[i].name);
	pick_from_options(&pick, &bisection->passed, &names, true, &ignored);
	for (size_t i = 0; i < comparison.nr_changes; i++)
		if ((change_is_bad(&comparison.changes[i]) ||
		     shares_more(&comparison.changes[i])) &&
		    change_decides(&comparison.changes[i], &pick))
			*PUSH(worse, count) = &comparison.changes[i];
	if (count && bisection->counts)
		choose_rows(bisection, worse, count);
	else if (count && !option_given(&bisection->passed, OPT_THRESHOLD))
		choose_threshold(bisection, worse, count);
	return count;
}

static bool has_gained_events(const struct change *change)
{
	return events_stall_more(change->events) ||
	       (change->verdict == VERDICT_MORE && change->of_instructions != VERDICT_MORE);
}

/*
 * Many commits add an instruction or two, and the first of those is seldom the one that is sought.
 * A row that varies is never the same, but is on one side of the half.
 */
enum outcome bisection_judge_growth(const struct bisection *bisection)
{
	AUTO_COMPARISON comparison;
	AUTO_JSON *good = json_object();
	bool is_open = false;

	comparison_of_document(&comparison, &bisection->doc);
	for (size_t i = 0; !comparison.partial && i < comparison.nr_changes; i++) {
		const struct change *change = &comparison.changes[i],
				    *shared = change_of_shared(change);
		const double all = totals_at(bisection->growth, change->name);

		if (!json_object_get(bisection->growth, change->name) || change->obstacle)
			continue;
		if (all == BY_SHARED_LINES ? shares_more(change)
		    : all == BY_EVENTS	   ? has_gained_events(change)
					   : 2 * change->difference.value >= all)
			return OUTCOME_BAD;
		is_open |= all == BY_SHARED_LINES && shared && !change_is_settled(shared);
		json_object_set_new(good, change->name, json_null());
	}
	return !is_open && json_object_size(good) == json_object_size(bisection->growth)
		       ? OUTCOME_GOOD
		       : OUTCOME_SKIP;
}

/*
 * One slower row decides, but it takes all to be the same. A forecast from few pairs is rough, so
 * their number at least doubles.
 */
size_t bisection_forecast(const struct bisection *bisection, size_t *had)
{
	AUTO_COMPARISON comparison;
	size_t for_all = 0, for_one = SIZE_MAX;

	comparison_of_document(&comparison, &bisection->doc);
	*had = 0;
	for (size_t i = 0; !comparison.partial && i < comparison.nr_changes; i++) {
		const struct change *change = &comparison.changes[i];
		const size_t wanted =
			MAX(change->samples_to_settle ?: 4 * change->samples, 2 * change->samples);

		if (change->verdict != VERDICT_INCONCLUSIVE || change->obstacle ||
		    change_is_of_control(change))
			continue;
		*had = MAX(*had, change->samples);
		for_all = MAX(for_all, wanted);
		if (change->ratio.value > 1 + comparison.threshold)
			for_one = MIN(for_one, wanted);
	}
	return MIN(for_one, for_all);
}
