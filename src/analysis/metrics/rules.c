#include "analysis/metrics/rules.h"

#include <math.h>

const struct rules *rules_of(const struct metric *metric)
{
	static const struct rules none;
	static const struct rules *const by_kind[NR_METRIC_KINDS] = {
		[METRIC_TIME] = &time_rules,	   [METRIC_PERCENTILE] = &percentile_rules,
		[METRIC_COUNTER] = &counter_rules, [METRIC_FUNCTION] = &function_rules,
		[METRIC_COUNT] = &count_rules,	   [METRIC_SHARED_LINES] = &shared_rules,
	};

	return by_kind[metric->kind] ?: &none;
}

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = {
		[VERDICT_SLOWER] = "slower",
		[VERDICT_FASTER] = "faster",
		[VERDICT_SAME] = "same",
		[VERDICT_INCONCLUSIVE] = "inconclusive",
		[VERDICT_DESCRIPTIVE] = "descriptive",
		[VERDICT_MORE] = "more",
		[VERDICT_FEWER] = "fewer",
	};

	return names[verdict];
}

enum verdict verdict_of(const struct metric *metric, struct estimate value, double none,
			double threshold)
{
	if (value.low >= none - threshold && value.high <= none + threshold)
		return VERDICT_SAME;
	if (value.low > none && value.value > none + threshold)
		return rules_of(metric)->worse;
	if (value.high < none && value.value < none - threshold)
		return rules_of(metric)->better;
	return VERDICT_INCONCLUSIVE;
}

bool change_is_bad(const struct change *change)
{
	const struct rules *rules = rules_of(change->metric);

	return rules->is_worse && change->verdict == rules->worse && !change->tolerated;
}

char *change_grounds(const struct change *change)
{
	const struct comparison *comparison = change->comparison;
	const struct rules *rules = rules_of(change->metric);
	AUTO_FREE char *amount =
		rules->grounds ? rules->grounds(change) : xstrdup(rules->change(change).value.text);
	struct words title = { 0 };

	words_add(&title, "%s", change->title);
	if (change->metric != comparison->metric)
		words_add(&title, "%s", change->metric->title);
	if (comparison->nr_sides > 2)
		words_add(&title, "in %s", comparison->labels.at[change->side]);
	words_add(&title, "(%s)", amount);
	return words_take(&title, " ");
}

struct figures change_value(const struct change *change, bool of_side)
{
	const struct rules *rules = rules_of(change->metric);

	if (rules->value)
		return rules->value(change, of_side);
	return (struct figures){ .value = rules->text(of_side ? change->after : change->before) };
}

struct figure change_brief(const struct change *change)
{
	const struct rules *rules = rules_of(change->metric);

	return rules->brief ? rules->brief(change) : rules->text(change->before);
}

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

struct rank rank_of_change(const struct change *change, const struct change **cause)
{
	struct rank rank = change->obstacle == OBSTACLE_ABSENT
				   ? rank_of_absence(change)
				   : rules_of(change->metric)->rank(change);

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
