#include "analysis/attribution.h"

#include "analysis/comparison.h"
#include "analysis/runs.h"
#include "host/mitigations.h"
#include "result/conditions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static const json_t *host_of(const struct saved_side *side)
{
	return side->runs[0]->host;
}

static bool is_another_build(const struct fact *fact)
{
	return text_lists("host.kernel.release host.kernel.build host.kernel.build_id", fact->key);
}

/* Anything else that differs would be priced as a mitigation. */
static int check_against_first(const struct sides *sides, size_t index, struct error *err)
{
	const struct saved_side *side = &sides->at[index];
	size_t count;
	AUTO_FREE const struct result **runs = sides_runs(sides, index, &count);
	AUTO_FACTS facts;
	int ret = 0;

	facts_of(&facts, runs, NULL, count);
	for (const struct fact *fact = facts.at; !ret && fact < facts.at + facts.count; fact++)
		if (fact->differs &&
		    ((fact->meaning & (OTHER_MACHINE | OTHER_WORK)) || is_another_build(fact) ||
		     text_lists("side.with side.wrap", fact->key)))
			ret = error_set(
				err,
				"the runs in %s and %s differ in %s, and not only in mitigations",
				sides->at[0].label, side->label, fact->name);
	return ret;
}

static int check_sides(const struct sides *sides, struct error *err)
{
	if (sides->count < 3)
		return error_set(err,
				 "attribute takes three directories or more: the default, one for "
				 "each switch, and all off; 'syscost compare' takes two");
	for (size_t i = 0; i < sides->count; i++) {
		const struct saved_side *side = &sides->at[i];

		if (!side->is_directory || side->result->counted)
			return error_set(err, "%s is no directory of timed runs", side->label);
		if (results_differ(side->runs, side->nr_runs, OTHER_KERNEL))
			return error_set(err,
					 "%s mixes runs with different kernels, boot parameters or "
					 "mitigations",
					 side->label);
		if (check_against_first(sides, i, err))
			return -1;
	}
	return 0;
}

/* By its active mitigations, and among equals by how few arguments it was given. */
static double usualness(const struct saved_side *side)
{
	const size_t nr_arguments = json_array_size(json_at(host_of(side), "kernel.parameters"));
	struct mitigations list;
	size_t count = 0;

	mitigations_of(&list, host_of(side));
	for (size_t i = 0; i < list.count; i++)
		count += mitigation_is_active(&list.at[i], host_of(side));
	mitigations_free(&list);
	return (double)count + 1 / (2 + (double)nr_arguments);
}

static void add_switches(struct words *switches, const struct saved_side *side,
			 const struct saved_side *base)
{
	AUTO_WORDS own = { 0 }, usual = { 0 };

	json_words_at(host_of(side), "kernel.parameters", &own);
	json_words_at(host_of(base), "kernel.parameters", &usual);
	for (size_t i = 0; i < own.count; i++)
		if (!words_have(&usual, own.at[i]))
			words_add(switches, "%s", own.at[i]);
}

static bool is_switched(const struct mitigation *mitigation, const struct words *switches)
{
	for (size_t i = 0; i < switches->count; i++)
		for (size_t nth = 0; nth < NR_SWITCHES; nth++)
			if (text_is(mitigation->switches[nth], switches->at[i]))
				return true;
	return false;
}

/* Those that moved and whose own switch was given, or else all that moved. */
static void add_meant(struct words *names, const struct saved_side *side,
		      const struct saved_side *base, const struct words *switches)
{
	struct mitigations list;

	mitigations_of(&list, host_of(base));
	for (int any = 0; any < 2 && !names->count; any++)
		for (size_t i = 0; i < list.count; i++)
			if (mitigation_moved(&list.at[i], host_of(base), host_of(side)) &&
			    (any || is_switched(&list.at[i], switches)))
				words_add(names, "%s", list.at[i].name);
	mitigations_free(&list);
}

static int cast(struct document *doc, const struct saved_side *side, const struct saved_side *base,
		const char *role, size_t nr_boots, struct error *err)
{
	struct result *result = document_add_result(doc);
	AUTO_WORDS switches = { 0 }, names = { 0 };

	runs_merge_paired(result, side->runs, side->nr_runs, nr_boots);
	result->label = xstrdup(side->label);
	add_switches(&switches, side, base);
	add_meant(&names, side, base, &switches);

	AUTO_FREE char *arguments = words_take(&switches, " ");
	json_t *description = json_copy(result->side) ?: json_object();
	const bool moved = names.count;

	json_object_set_new(description, "attribute",
			    json_pack("{ss so so}", "role", role, "mitigations", json_words(&names),
				      "switch", json_text(*arguments ? arguments : NULL)));
	json_decref(result->side);
	result->side = description;
	if (moved || side == base)
		return 0;
	return error_set(err, "the boots in %s reached the same mitigations as those in %s",
			 side->label, base->label);
}

/* What a comparison of the directories would say about their order and their boots. */
static void take_doubts(struct result *result, const struct sides *sides)
{
	struct comparison comparison;

	comparison_of(&comparison, sides, NAN);
	notices_merge(&result->notices, &sides->notices);
	notices_merge(&result->notices, &comparison.notices);
	comparison_free(&comparison);
}

int attribution_from_sides(struct document *doc, const struct sides *sides, struct error *err)
{
	const struct saved_side *end = sides->at + sides->count, *base = sides->at,
				*all = sides->at;
	size_t fewest = SIZE_MAX, most = 0;

	if (check_sides(sides, err))
		return -1;
	for (const struct saved_side *side = sides->at; side < end; side++) {
		const size_t boots = runs_count_boots(side->runs, side->nr_runs);

		base = usualness(side) > usualness(base) ? side : base;
		all = usualness(side) <= usualness(all) ? side : all;
		fewest = MIN(fewest, boots);
		most = MAX(most, boots);
	}

	AUTO_WORDS switches = { 0 };

	add_switches(&switches, all, base);

	int ret =
		words_have(&switches, "mitigations=off") || switches.count > 1
			? cast(doc, base, base, "default", fewest, err)
			: error_set(err,
				    "no directory holds boots with all off, as by mitigations=off");

	for (const struct saved_side *side = sides->at; !ret && side < end; side++)
		if (side != base && side != all)
			ret = cast(doc, side, base, "one", fewest, err);
	ret = ret ?: cast(doc, all, base, "all", fewest, err);
	if (ret) {
		document_free(doc);
		return -1;
	}
	doc->paired = true;
	doc->threshold = DEFAULT_THRESHOLD;
	take_doubts(doc->results, sides);
	if (most > fewest)
		notices_add(&doc->results->notices, "boots",
			    "the directories hold from %zu to %zu boots, and only the first %zu of "
			    "each are used",
			    fewest, most, fewest);
	return 0;
}
