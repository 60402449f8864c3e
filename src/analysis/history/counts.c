/* Steps in counts, which need no model of noise: levels differ if their ranges are apart. */
#include "analysis/history/history.h"
#include "analysis/metrics/instructions.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#define ODD_WIDTH 4

/* Runs in a row whose counts agree. */
struct plateau {
	size_t from, to;
	double boots;
};

static struct estimate figure_of(const struct point *point, enum count_event event)
{
	return event == OF_TOTAL ? point->figure : point->events[event];
}

/* Less what rebuilds have added by moving code about, which only exact counts can show. */
static struct estimate *net_counts(const struct history *history, const struct point *const *points,
				   size_t count, enum count_event event)
{
	struct estimate *net = xcalloc(count, sizeof(*net));
	const struct point *last_exact = NULL;
	double moved = 0;

	for (size_t i = 0; i < count; i++) {
		const struct estimate total = figure_of(points[i], event);

		if (event == OF_TOTAL && total.low == total.high) {
			if (last_exact &&
			    code_may_have_moved(history->runs[last_exact->run].head->host,
						history->runs[points[i]->run].head->host))
				moved += points[i]->placement - last_exact->placement;
			last_exact = points[i];
		}
		net[i] = (struct estimate){ total.value - moved, total.low - moved,
					    total.high - moved };
	}
	return net;
}

/*
 * It spans the count of every run, and the range of a typical one. Runs whose range is far wider
 * are left out, so that one odd boot hides no step.
 */
static struct estimate range_of(const struct estimate *counts, size_t from, size_t to)
{
	double values[STEPS_REACH], lows[STEPS_REACH], highs[STEPS_REACH];
	const size_t reach = MIN(to - from, STEPS_REACH);
	size_t count = 0;

	for (size_t i = 0; i < reach; i++)
		values[i] = counts[to - 1 - i].high - counts[to - 1 - i].low;

	const double usual = ranked_estimate(values, reach, (reach + 1) / 2).low;

	for (const struct estimate *at = &counts[to - reach]; at < &counts[to]; at++) {
		if (at->high - at->low > ODD_WIDTH * usual)
			continue;
		values[count] = at->value;
		lows[count] = at->low;
		highs[count++] = at->high;
	}

	const struct estimate all = ranked_estimate(values, count, 1);

	return (struct estimate){ all.value, fmin(all.low, median(lows, count)),
				  fmax(all.high, median(highs, count)) };
}

static struct plateau plateau_at(const struct estimate *counts, const struct point *const *points,
				 size_t from, size_t count)
{
	struct plateau plateau = { from, from + 1, points[from]->boots };

	while (plateau.to < count &&
	       !counts_are_apart(range_of(counts, from, plateau.to), counts[plateau.to]))
		plateau.boots += points[plateau.to++]->boots;
	return plateau;
}

static void add_step(struct series *series, const struct estimate *counts,
		     const struct point *const *points, enum count_event event, struct plateau last,
		     struct plateau next)
{
	const struct estimate before = range_of(counts, last.from, last.to);
	const struct estimate after =
		range_of(counts, next.from, MIN(next.to, next.from + STEPS_REACH));
	size_t at = next.from;

	if (!counts_are_apart(before, after))
		return;
	/* A run with a wide range agrees with both. */
	while (at > last.from + 1 &&
	       fabs(counts[at - 1].value - after.value) < fabs(counts[at - 1].value - before.value))
		at--;

	const double moved = figure_of(points[at - 1], event).value - counts[at - 1].value;

	*PUSH(series->steps, series->nr_steps) = (struct shift){
		.at = at,
		.earliest = MIN(at, last.to),
		.latest = at,
		.first = last.from,
		.last = next.to - 1,
		.before = log(before.value + moved),
		.after = log(after.value + moved),
		.size = { log((after.value + moved) / (before.value + moved)),
			  log((after.low + moved) / (before.high + moved)),
			  log((after.high + moved) / (before.low + moved)) },
	};
}

bool count_steps_find(struct series *series, const struct history *history,
		      const struct point *const *points, enum count_event event)
{
	AUTO_FREE struct estimate *counts = net_counts(history, points, series->count, event);
	const double needed = (double)boots_needed(history->nr_tracks);
	struct plateau last = { 0 };

	for (struct plateau next = { 0 }; next.to < series->count;) {
		next = plateau_at(counts, points, next.to, series->count);
		if (next.boots < needed)
			continue;
		if (last.to)
			add_step(series, counts, points, event, last, next);
		last = next;
	}
	if (last.to && last.to < series->count)
		series->last_stray = log(points[series->count - 1]->figure.value /
					 points[last.to - 1]->figure.value);
	return last.to && series->count > 1;
}
