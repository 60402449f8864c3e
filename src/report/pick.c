#include "report/pick.h"

#include "analysis/counts.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

/* Rows with new stalls come first, since their instructions do not show what they cost. */
#define BEFORE_ANY_SIZE 1e6

static struct rank rank_of_absence(const struct change *change)
{
	const struct row *absent = row_has_figure(change->baseline) ? change->row
				   : row_has_figure(change->row)    ? change->baseline
								    : NULL;

	if (!absent || absent->status == ROW_MEASURED)
		return (struct rank){ STANDING_UNKNOWN, 0 };
	return (struct rank){ absent->status == ROW_FAILED ? STANDING_FAILED : STANDING_SKIPPED,
			      0 };
}

static struct rank rank_of_count(const struct change *change)
{
	const bool moved = count_has_moved(change);
	const double size = count_total_is_settled(change)
				    ? fabs(change->difference.value) / fmax(change->before, 1)
				    : 0;

	if (change->verdict == VERDICT_MORE)
		return (struct rank){ STANDING_WORSE,
				      size + (count_stalls_more(change) ? BEFORE_ANY_SIZE : 0) };
	if (change->verdict == VERDICT_FEWER)
		return (struct rank){ STANDING_BETTER, size };
	if (change->verdict == VERDICT_SAME)
		return (struct rank){ moved ? STANDING_SHIFTED : STANDING_STEADY, size };
	return (struct rank){ moved || change->samples_to_settle ? STANDING_LEANING
								 : STANDING_NOISY,
			      size };
}

static struct rank rank_of_time(const struct change *change, double threshold)
{
	const double size = fabs(log(change->ratio.value));
	/* A wide interval promises little, however far out its middle lies. */
	const double clearance = fmax(log(change->ratio.low), -log(change->ratio.high));

	if (isnan(size))
		return (struct rank){ STANDING_UNKNOWN, 0 };
	if (change->verdict == VERDICT_SLOWER)
		return (struct rank){ STANDING_WORSE, size };
	if (change->verdict == VERDICT_FASTER)
		return (struct rank){ STANDING_BETTER, size };
	if (change->verdict == VERDICT_DESCRIPTIVE && size > log1p(threshold))
		return (struct rank){ STANDING_APART, size };
	if (change->verdict != VERDICT_INCONCLUSIVE)
		return (struct rank){ STANDING_STEADY, size };
	return (struct rank){ clearance > 0 ? STANDING_LEANING : STANDING_NOISY,
			      isnan(clearance) ? -INFINITY : clearance };
}

struct rank rank_of_change(const struct comparison *comparison, const struct change *change,
			   const struct change **cause)
{
	struct rank rank = change->obstacle == OBSTACLE_ABSENT ? rank_of_absence(change)
			   : change->metric == count_metric
				   ? rank_of_count(change)
				   : rank_of_time(change, comparison->threshold);

	*cause = change;
	for (size_t i = 0; i < change->nr_others; i++) {
		const struct change *other = &change->others[i];
		/* Without a ratio, the event hardly happens on one side. */
		const struct rank own = { STANDING_SHIFTED,
					  fmin(fabs(log(other->ratio.value)), INFINITY) };

		if (change_is_settled(other) && other->verdict != VERDICT_SAME &&
		    rank_compare(own, rank) < 0) {
			rank = own;
			*cause = other;
		}
	}
	return rank;
}

int rank_compare(struct rank a, struct rank b)
{
	if (a.standing != b.standing)
		return a.standing < b.standing ? -1 : 1;
	return (a.size < b.size) - (a.size > b.size);
}

bool rank_has_changed(struct rank rank)
{
	return rank.standing < STANDING_LEANING;
}

static int by_rank(const void *a, const void *b)
{
	const struct view_row *left = a, *right = b;

	return rank_compare(left->rank, right->rank)
		       ?: (left->index > right->index) - (left->index < right->index);
}

bool pick_sorts(const struct pick *pick)
{
	return pick->sort || (pick->top && pick->top != TOP_ALL);
}

size_t pick_rows(const struct pick *pick, struct view_row *rows, size_t count)
{
	size_t kept = 0;

	for (size_t i = 0; i < count; i++)
		if ((!pick->only || json_object_get(pick->only, rows[i].name)) &&
		    (!pick->changed || rank_has_changed(rows[i].rank)))
			rows[kept++] = rows[i];
	if (kept && pick_sorts(pick))
		qsort(rows, kept, sizeof(*rows), by_rank);
	return pick->top ? MIN(kept, pick->top) : kept;
}

bool pick_is_active(const struct pick *pick)
{
	return pick->only || pick->changed || pick_sorts(pick);
}

void pick_free(struct pick *pick)
{
	json_decref(pick->only);
	*pick = (struct pick){ 0 };
}
