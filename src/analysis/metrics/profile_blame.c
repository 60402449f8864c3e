/* The change in each kernel function's time, from profiles. */
#include "analysis/judging.h"
#include "result/profiles.h"

#include <math.h>
#include <stdlib.h>

/* Of a side's samples. Below it, a round has too few of them to say anything. */
#define LEAST_SHARE 0.003

/* By their size on both sides together, since a choice by change would void the intervals. */
static void choose_functions(struct words *chosen, const struct change *change)
{
	AUTO_JSON *before = NULL, *after = NULL, *both = json_object();
	AUTO_WORDS names = { 0 };

	if (!change->obstacle) {
		profile_pool(&before, change->baseline);
		profile_pool(&after, change->row);
	}
	/* Samples of cycles also land where interrupts are off, and those of a clock do not. */
	if (before && after && json_equal(json_at(before, "event"), json_at(after, "event"))) {
		totals_merge(both, json_at(before, "samples"));
		totals_merge(both, json_at(after, "samples"));
	}
	totals_names(&names, both);

	const double least = LEAST_SHARE * totals_sum(both) / 2;

	for (size_t i = 0; i < names.count && i < MOST_COMPARED_FUNCTIONS; i++)
		if (totals_at(both, names.at[i]) >= least)
			words_add(chosen, "%s", names.at[i]);
}

static json_t *function_json(const struct comparison *comparison, const struct change *time,
			     const char *name, size_t nr_intervals)
{
	const struct metric metric = function_metric(name);
	struct change change = {
		.comparison = comparison,
		.side = time->side,
		.metric = &metric,
		.baseline = time->baseline,
		.row = time->row,
		.before = metric_of_row(&metric, time->baseline),
		.after = metric_of_row(&metric, time->row),
	};

	judge_samples(&change, nr_intervals);
	return json_pack(
		"{ss so so so so}", "name", name, "change", json_number(change.difference.value),
		"low", json_number(change.difference.low), "high",
		json_number(change.difference.high), "baseline", json_number(change.before));
}

static json_t *functions_json(const struct comparison *comparison, const struct change *change,
			      const struct words *chosen, size_t nr_intervals)
{
	json_t *entries = json_object(), *sizes = json_object(), *list = json_array();
	AUTO_WORDS names = { 0 };

	for (size_t i = 0; i < chosen->count; i++) {
		json_t *entry = function_json(comparison, change, chosen->at[i], nr_intervals);

		totals_add(sizes, chosen->at[i], json_number_at(entry, "change"));
		json_object_set_new(entries, chosen->at[i], entry);
	}
	totals_names(&names, sizes);
	for (size_t i = 0; i < names.count; i++)
		json_array_append(list, json_object_get(entries, names.at[i]));
	json_decref(sizes);
	json_decref(entries);
	return list;
}

void profiles_blame(struct comparison *comparison)
{
	AUTO_FREE struct words *chosen = xcalloc(comparison->nr_changes + 1, sizeof(*chosen));
	size_t nr_intervals = 0;

	for (size_t i = 0; i < comparison->nr_changes; i++) {
		choose_functions(&chosen[i], &comparison->changes[i]);
		nr_intervals += chosen[i].count;
	}
	for (size_t i = 0; i < comparison->nr_changes; i++) {
		if (chosen[i].count)
			comparison->changes[i].functions = functions_json(
				comparison, &comparison->changes[i], &chosen[i], nr_intervals);
		words_free(&chosen[i]);
	}
}
