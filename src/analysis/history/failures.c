/* Rows of a history that had figures, and no longer have them. */
#include "analysis/history/history.h"

#include <stdlib.h>
#include <sys/param.h>

/* A run or two of a few chosen rows do not make the others missing. */
#define LEAST_MISSED 5
#define LATELY 10
#define LEAST_INTERMITTENT 3

const struct failure_names failure_names[NR_FAILURE_KINDS] = {
	[FAILURE_FAILED] = { "failed", "Failing", "begun to fail" },
	[FAILURE_SKIPPED] = { "skipped", "Skipped", "begun to be skipped" },
	[FAILURE_MISSING] = { "missing", "Missing", "gone missing" },
	[FAILURE_INTERMITTENT] = { "intermittent", "Failing now and then", "failed now and then" },
};

/* A row in one series, whatever work it did. */
struct course {
	struct history *history;
	const struct track *track; /* of the last point */
	struct point *points;
	size_t count;
};

static bool add(const struct course *course, enum failure_kind kind, size_t run, size_t age)
{
	struct history *history = course->history;

	*PUSH(history->failures, history->nr_failures) =
		(struct failure){ course->track, run,
				  history_status(history, course->track, age, run), kind };
	return true;
}

static bool check_end(const struct course *course)
{
	const struct point *last = &course->points[course->count - 1], *first = last;

	while (first > course->points && first[-1].status != ROW_MEASURED)
		first--;
	if (last->status == ROW_MEASURED || first == course->points)
		return false;
	if (last->status != ROW_FAILED)
		history_notice(course->history, course->track, "lapsed",
			       "no longer measured, since %s: %s",
			       run_file_name(&course->history->runs[first->run]),
			       course->track->reason ?: "no reason given");
	return add(course, last->status == ROW_FAILED ? FAILURE_FAILED : FAILURE_SKIPPED,
		   first->run, (size_t)(last - first));
}

/* A row that only runs once a week is not missing in between, nor is one that was tried once. */
static bool check_presence(const struct course *course)
{
	const struct history_run *runs = course->history->runs;
	const struct history_run *last = &runs[course->points[course->count - 1].run],
				 *next = last + 1;
	size_t needed = LEAST_MISSED, measured = 0;

	for (size_t i = 0; i < course->count; i++) {
		measured += course->points[i].status == ROW_MEASURED;
		if (i)
			needed = MAX(needed, runs[course->points[i].run].place -
						     runs[course->points[i - 1].run].place);
	}
	if (measured < 2 || last->nr_later < needed)
		return false;
	while (next->series != last->series)
		next++;
	return add(course, FAILURE_MISSING, (size_t)(next - runs), last->nr_later - needed);
}

/* One spell of failures that has ended was mended. */
static bool check_lately(const struct course *course)
{
	size_t first = 0, nr_failed = 0, nr_spells = 0;

	for (size_t i = course->count - MIN(course->count, LATELY); i < course->count; i++) {
		if (course->points[i].status != ROW_FAILED ||
		    course->points[i].run < course->history->policy.accepted)
			continue;
		nr_spells += !nr_failed || course->points[i - 1].status != ROW_FAILED;
		first = nr_failed++ ? first : i;
	}
	return nr_failed >= LEAST_INTERMITTENT && nr_spells > 1 &&
	       add(course, FAILURE_INTERMITTENT, course->points[first].run,
		   course->count - 1 - first);
}

void history_find_failure(struct history *history, const struct track *track)
{
	AUTO_FREE struct point *points = NULL;
	size_t count = 0;

	for (const struct track *at = history->tracks; at < history->tracks + history->nr_tracks;
	     at++)
		if (tracks_are_of_one_row(at, track))
			for (size_t i = 0; i < at->nr_points; i++)
				*PUSH(points, count) = at->points[i];
	if (!count)
		return;
	qsort(points, count, sizeof(*points), points_by_run);

	const struct course course = { history, track, points, count };

	if (points[count - 1].run == track->points[track->nr_points - 1].run &&
	    !check_end(&course) && !check_presence(&course))
		check_lately(&course);
}
