#include "analysis/comparison.h"

#include "analysis/judging.h"
#include "result/derived.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

size_t group_length(const char *name)
{
	return strcspn(name, "/");
}

bool same_group(const char *name, const char *other)
{
	const size_t length = group_length(name);

	return length == group_length(other) && !strncmp(name, other, length);
}

const char *sampling_name(enum sampling sampling)
{
	return sampling == SAMPLING_PAIRS ? "pair" : sampling == SAMPLING_RUNS ? "run" : "boot";
}

const struct change *comparison_at(const struct comparison *comparison, size_t row, size_t side)
{
	return &comparison->changes[row * (comparison->nr_sides - 1) + side - 1];
}

double change_ns(const struct change *change)
{
	return change->before * (change->ratio.value - 1);
}

bool change_is_of_control(const struct change *change)
{
	const struct row *row = change->row ?: change->baseline;

	return row && row->control;
}

bool change_is_settled(const struct change *change)
{
	return change->verdict != VERDICT_NONE && change->verdict != VERDICT_INCONCLUSIVE &&
	       change->verdict != VERDICT_DESCRIPTIVE;
}

size_t comparison_nr_with(const struct comparison *comparison, enum verdict verdict)
{
	size_t count = 0;

	for (size_t i = 0; i < comparison->nr_changes; i++)
		count += comparison->changes[i].verdict == verdict;
	return count;
}

static const char *outcome(const struct change *change)
{
	const bool failed = (change->baseline && change->baseline->status == ROW_FAILED) ||
			    (change->row && change->row->status == ROW_FAILED);

	return verdict_name(change->verdict) ?: failed ? "failed" : "not compared";
}

struct tally comparison_tally(const struct comparison *comparison, size_t side)
{
	const struct rules *rules = rules_of(comparison->metric);
	const char *const names[] = { verdict_name(rules->worse),
				      verdict_name(rules->better),
				      verdict_name(VERDICT_SAME),
				      verdict_name(VERDICT_INCONCLUSIVE),
				      verdict_name(VERDICT_DESCRIPTIVE),
				      "failed",
				      "not compared" };
	struct tally tally = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(tally.at); i++) {
		tally.at[i].name = names[i];
		for (size_t row = 0; row < comparison->nr_rows; row++)
			tally.at[i].count +=
				text_is(outcome(comparison_at(comparison, row, side)), names[i]);
		tally.is_judged |= i < TALLY_VERDICTS && tally.at[i].count;
	}
	return tally;
}

static char *explain_absence(const struct row *row, const char *where)
{
	const bool has_reason = row && row->reason;

	return xasprintf("%s in %s%s%s", row_absence(row), where, has_reason ? ": " : "",
			 has_reason ? row->reason : "");
}

static char *explain(const struct comparison *comparison, const struct change *change)
{
	AUTO_FREE char *first =
		explain_absence(change->baseline, comparison->labels.at[change->against]);
	AUTO_FREE char *second = explain_absence(change->row, comparison->labels.at[change->side]);
	AUTO_FREE char *first_alone = explain_absence(change->baseline, "both");
	AUTO_FREE char *second_alone = explain_absence(change->row, "both");
	char *reason;

	if (row_has_figure(change->baseline) || row_has_figure(change->row))
		reason = xstrdup(row_has_figure(change->row) ? first : second);
	else if (!strcmp(first_alone, second_alone))
		reason = xstrdup(first_alone);
	else
		reason = xasprintf("%s; %s", first, second);
	return reason;
}

static void add_row(struct comparison *comparison, const struct row *like)
{
	for (size_t side = 1; side < comparison->nr_sides; side++) {
		const size_t against = sides_baseline(comparison->sides, side);
		const struct row *baseline =
			result_find_row(comparison->results[against], like->name, like->tasks);
		const struct row *row =
			result_find_row(comparison->results[side], like->name, like->tasks);
		struct change *change = PUSH(comparison->changes, comparison->nr_changes);

		*change = (struct change){
			.comparison = comparison,
			.name = like->name,
			.tasks = like->tasks,
			.title = row_title(like->name, like->tasks),
			.side = side,
			.against = against,
			.baseline = baseline,
			.row = row,
			.metric = comparison->metric,
			.before = row_has_figure(baseline)
					  ? metric_of_row(comparison->metric, baseline)
					  : NAN,
			.after = row_has_figure(row) ? metric_of_row(comparison->metric, row) : NAN,
			.ratio = { NAN, NAN, NAN },
			.difference = { NAN, NAN, NAN },
			.could_hide = NAN,
		};
		if (row_has_figure(baseline) && row_has_figure(row)) {
			comparison->nr_compared++;
			comparison->pairs_of_boots |=
				comparison->sampling == SAMPLING_PAIRS && row_is_merged(row);
		} else {
			change->obstacle = OBSTACLE_ABSENT;
			change->reason = explain(comparison, change);
		}
	}
	comparison->nr_rows++;
}

static bool is_first_mention(const struct comparison *comparison, size_t side,
			     const struct row *row)
{
	for (size_t earlier = 0; earlier < side; earlier++)
		if (result_find_row(comparison->results[earlier], row->name, row->tasks))
			return false;
	return true;
}

/* Every row of any side, with each group where it first appears. */
static void add_rows(struct comparison *comparison)
{
	AUTO_FREE const struct row **rows = NULL;
	size_t count = 0;

	for (size_t side = 0; side < comparison->nr_sides; side++)
		for (size_t i = 0; i < comparison->results[side]->nr_rows; i++)
			if (is_first_mention(comparison, side, &comparison->results[side]->rows[i]))
				*PUSH(rows, count) = &comparison->results[side]->rows[i];
	for (size_t i = 0; i < count; i++) {
		const struct row *first = rows[i];

		for (size_t j = i; first && j < count; j++) {
			if (rows[j] && same_group(first->name, rows[j]->name)) {
				add_row(comparison, rows[j]);
				rows[j] = NULL;
			}
		}
	}
}

/* It starts with the obstacle and the verdict of the main metric. */
static void add_other(struct comparison *comparison, struct change *first,
		      const struct metric *metric)
{
	const double before = metric_of_row(metric, first->baseline);
	const double after = isnan(before) ? NAN : metric_of_row(metric, first->row);

	if (isnan(after))
		return;
	*PUSH(comparison->others, comparison->nr_others) = (struct change){
		.comparison = comparison,
		.name = first->name,
		.tasks = first->tasks,
		.title = xstrdup(first->title),
		.side = first->side,
		.against = first->against,
		.baseline = first->baseline,
		.row = first->row,
		.metric = metric,
		.before = before,
		.after = after,
		.ratio = { NAN, NAN, NAN },
		.difference = { NAN, NAN, NAN },
		.verdict = first->verdict,
		.could_hide = NAN,
		.obstacle = first->obstacle,
		.reason = first->obstacle ? xstrdup(first->reason) : NULL,
	};
	first->nr_others++;
}

static void judge_others(struct comparison *comparison)
{
	struct change *const end = comparison->changes + comparison->nr_changes;

	for (struct change *first = comparison->changes; first < end; first++)
		for (const struct metric *metric = metrics; metric < metrics + NR_METRICS; metric++)
			if (metric->compared && first->obstacle != OBSTACLE_ABSENT &&
			    rules_of(metric)->beside == comparison->metric->kind)
				add_other(comparison, first, metric);

	struct change *other = comparison->others;

	for (struct change *first = comparison->changes; first < end; first++) {
		first->others = other;
		for (size_t i = 0; i < first->nr_others; i++, other++)
			rules_of(other->metric)->judge(other, comparison->nr_others);
	}
}

void comparison_of(struct comparison *comparison, const struct sides *sides, double threshold)
{
	if (isnan(threshold) && sides->paired)
		threshold = sides->paired->threshold;
	*comparison = (struct comparison){
		.sides = sides,
		.metric = result_metric(sides->at[0].result),
		.sampling = sides->paired    ? SAMPLING_PAIRS
			    : sides->by_boot ? SAMPLING_BOOTS
					     : SAMPLING_RUNS,
		.threshold = threshold,
	};
	if (isnan(threshold) && !rules_of(comparison->metric)->has_ranges)
		comparison->threshold = DEFAULT_THRESHOLD;
	for (size_t i = 0; i < sides->count; i++) {
		*PUSH(comparison->results, comparison->nr_sides) = sides->at[i].result;
		words_add(&comparison->labels, "%s", sides->at[i].label);
		comparison->adaptive |= sides->paired && sides->at[i].result->adaptive;
		comparison->partial |= sides->at[i].result->partial;
		comparison->emulated |= sides->at[i].result->emulated;
	}
	add_rows(comparison);
	comparison->samples_needed = (comparison->adaptive ? running_pairs_needed
							   : pairs_needed)(comparison->nr_compared);
	for (size_t side = 1; side < sides->count; side++)
		find_other_work(comparison, side);
	rules_of(comparison->metric)->judge_all(comparison);
	judge_others(comparison);
	comparison_find_reach(comparison);
	comparison_check(comparison);
}

void comparison_of_document(struct comparison *comparison, const struct document *doc)
{
	struct sides *sides = xcalloc(1, sizeof(*sides));

	sides_of_document(sides, doc);
	comparison_of(comparison, sides, NAN);
	comparison->own_sides = sides;
}

void sides_notices(struct notices *all, const struct sides *sides,
		   const struct comparison *comparison, const struct words *row_names)
{
	for (size_t i = 0; i < sides->count; i++)
		result_notices(all, sides->at[i].result, sides->at[i].label, row_names);
	notices_gather(all, &sides->notices, "files", NULL);
	if (comparison)
		notices_gather(all, &comparison->notices, "comparison", NULL);
}

static void change_free(struct change *change)
{
	free(change->title);
	free(change->reason);
	json_decref(change->functions);
	json_decref(change->events);
	json_decref(change->causes);
	json_decref(change->shared);
}

void comparison_free(struct comparison *comparison)
{
	for (size_t i = 0; i < comparison->nr_changes; i++)
		change_free(&comparison->changes[i]);
	for (size_t i = 0; i < comparison->nr_geomeans; i++)
		free(comparison->geomeans[i].group);
	if (comparison->own_sides)
		sides_free(comparison->own_sides);
	free(comparison->own_sides);
	for (size_t i = 0; i < comparison->nr_others; i++)
		change_free(&comparison->others[i]);
	free(comparison->others);
	free(comparison->changes);
	free(comparison->geomeans);
	json_decref(comparison->reaches);
	free(comparison->results);
	words_free(&comparison->labels);
	notices_free(&comparison->notices);
	*comparison = (struct comparison){ 0 };
}
