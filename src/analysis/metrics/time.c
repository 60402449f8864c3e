/* The rules of the metrics that are sampled round by round. samples.c judges them all. */
#include "analysis/judging.h"

#include <math.h>

/* Events per operation. Below this they are the odd interrupt's, and their ratio means nothing. */
#define LEAST_EVENTS 0.001

static struct rank rank_of_time(const struct change *change)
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
	if (change->verdict == VERDICT_DESCRIPTIVE && size > log1p(change->comparison->threshold))
		return (struct rank){ STANDING_APART, size };
	if (change->verdict != VERDICT_INCONCLUSIVE)
		return (struct rank){ STANDING_STEADY, size };
	return (struct rank){ clearance > 0 ? STANDING_LEANING : STANDING_NOISY,
			      isnan(clearance) ? -INFINITY : clearance };
}

static struct figure brief_time(const struct change *change)
{
	return time_brief_text(change->before);
}

static struct figures ratio_or_difference(const struct change *change)
{
	return isnan(change->ratio.value) ? per_op_change_figures(change->difference)
					  : change_figures(change->ratio);
}

static char *ratio_alone(const struct change *change)
{
	return xstrdup(change_text(change->ratio.value).text);
}

struct figure hidden_text(const struct change *change)
{
	return percent_text(ceil(1000 * change->could_hide - 1e-6) / 1000);
}

static void time_details(struct words *lines, const struct change *change, const char *side_title)
{
	const char *plural = change->samples == 1 ? "" : "s";

	(void)side_title;
	/* That a row is missing shows in its cell, and what holds for a side in a note. */
	if (change->obstacle == OBSTACLE_ABSENT
		    ? (change->baseline && change->baseline->reason) ||
			      (change->row && change->row->reason)
		    : change->obstacle && change->obstacle != OBSTACLE_SIDE_WORK)
		words_add_once(lines, change->reason);
	if (change->screened && isnan(change->could_hide))
		words_add(lines, "not screened, with %zu pair%s: it could hide any change",
			  change->samples, plural);
	else if (change->screened)
		words_add(lines,
			  "only screened, with %zu pairs: it could hide a change of up to %s",
			  change->samples, hidden_text(change).text);
}

static void other_details(struct words *lines, const struct change *change, const char *side_title)
{
	(void)side_title;
	if (change->obstacle == OBSTACLE_FEW_OPERATIONS)
		words_add(lines, "%s", change->reason);
}

const struct rules time_rules = {
	.worse = VERDICT_SLOWER,
	.better = VERDICT_FASTER,
	.judge_all = times_judge,
	.rank = rank_of_time,
	.is_worse = "is slower",
	.are_worse = "are slower",
	.grounds = ratio_alone,
	.text = time_text,
	.brief = brief_time,
	.change = ratio_or_difference,
	.one = "time",
	.several = "times",
	.quantity = "time per operation",
	.details = time_details,
};

const struct rules percentile_rules = {
	.worse = VERDICT_SLOWER,
	.better = VERDICT_FASTER,
	.beside = METRIC_TIME,
	.judge = judge_beside_time,
	.noun = "percentile",
	.is_worse = "is slower",
	.are_worse = "are slower",
	.grounds = ratio_alone,
	.text = time_brief_text,
	.change = ratio_or_difference,
	.details = other_details,
};

const struct rules counter_rules = {
	.worse = VERDICT_MORE,
	.better = VERDICT_FEWER,
	.least = LEAST_EVENTS,
	.beside = METRIC_TIME,
	.judge = judge_beside_time,
	.text = per_op_text,
	.change = ratio_or_difference,
	.details = other_details,
};

const struct rules function_rules = { .worse = VERDICT_SLOWER, .better = VERDICT_FASTER };
