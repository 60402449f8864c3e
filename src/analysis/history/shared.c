/* Steps in shared lines: data that is in all of some runs, and in none of those before or after. */
#include "analysis/metrics/shared.h"
#include "analysis/history/history.h"
#include "analysis/metrics/instructions.h"

#include <math.h>

static const struct count_event_names shared_lines = { "shared_lines", "shared line",
						       "shared lines" };

/* Runs in a row that agree. */
struct level {
	const struct point *first, *last;
	json_t *shared; /* of them all */
};

static enum verdict verdict_between(const json_t *before, const json_t *after)
{
	AUTO_JSON *difference = shared_difference(before, after);

	return shared_verdict(difference);
}

static bool differ(const json_t *before, const json_t *after)
{
	const enum verdict verdict = verdict_between(before, after);

	return verdict == VERDICT_MORE || verdict == VERDICT_FEWER;
}

/* Only those that have enough boots. */
static struct level *find_levels(const struct history *history, const struct track *track,
				 size_t *count)
{
	const struct point *end = track->points + track->nr_points;
	struct level *levels = NULL;

	*count = 0;
	for (const struct point *at = track->points; at < end;) {
		struct level level = { at, at, json_incref(at->shared) };

		for (at++;
		     at < end && level.shared && !(at->shared && differ(level.shared, at->shared));
		     at++) {
			AUTO_JSON *both =
				at->shared ? json_pack("[oO]", level.shared, at->shared) : NULL;

			if (both)
				level = (struct level){ level.first, at,
							shared_merge(both, OF_BOOTS) };
		}
		if (level.shared &&
		    count_boots(level.shared) >= (double)boots_needed(history->nr_tracks))
			*PUSH(levels, *count) = level;
		else
			json_decref(level.shared);
	}
	return levels;
}

static double count_items(const json_t *difference, const char *key, const char *other)
{
	return (double)(json_array_size(json_at(difference, key)) +
			json_array_size(json_at(difference, other)));
}

/* It is of the data that differs alone, since a total decides nothing. */
static void add_step(struct history *history, const struct track *track, const struct level *before,
		     const struct level *latest)
{
	const struct level *after = before + 1;
	json_t *difference = shared_difference(before->shared, after->shared);
	const bool more = shared_verdict(difference) == VERDICT_MORE;
	const double ratio = more ? INFINITY : 0;
	struct step *step = PUSH(history->steps, history->nr_steps);

	*step = (struct step){
		.track = track,
		.run = after->first->run,
		.earliest = before->last[1].run,
		.latest = after->first->run,
		.first = before->first->run,
		.last = after->last->run,
		.previous = before->last->run,
		.next = after->first->run,
		.event = &shared_lines,
		.shared = difference,
		.before = more ? 0 : count_items(difference, "gone", "left"),
		.after = more ? count_items(difference, "new", "joined") : 0,
		.ratio = { ratio, ratio, ratio },
	};
	step_find_cause(step, history, before->last, after->first);
	if (more)
		step->status =
			verdict_between(before->shared, latest->shared) != VERDICT_MORE
				? STEP_UNDONE
				: history_status(history, track,
						 (size_t)(&track->points[track->nr_points - 1] -
							  after->first),
						 step->earliest);
}

void shared_steps_find(struct history *history, const struct track *track)
{
	size_t count;
	AUTO_FREE struct level *levels = find_levels(history, track, &count);

	for (size_t i = 1; i < count; i++)
		if (differ(levels[i - 1].shared, levels[i].shared))
			add_step(history, track, &levels[i - 1], &levels[count - 1]);
	for (size_t i = 0; i < count; i++)
		json_decref(levels[i].shared);
}
