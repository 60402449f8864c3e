#include "run/scheduler.h"

#include "analysis/attribution.h"
#include "host/mitigations.h"
#include "util/spawn.h"

#include <stdlib.h>
#include <string.h>

/* An active mitigation, and what is known of its switch. */
struct candidate {
	const struct mitigation *mitigation;
	const char *arguments; /* that moved it; NULL until some do */
	json_t *reached;       /* the host's mitigations with those arguments */
};

struct survey {
	struct plan *plan;
	json_t *host; /* by default */
	struct candidate *candidates;
	size_t nr_candidates;
};

/* Boots the sides together, once. Their hosts are left in doc. */
static int boot(const struct plan *plan, struct document *doc)
{
	struct error err;
	const int ret = schedule_survey(plan, doc, &err);

	if (ret && interrupted())
		say("interrupted before anything was measured");
	else if (ret)
		schedule_say_failure(plan, &err);
	return ret;
}

/* The base is given by value, since adding a side may move it. */
static int add_side(struct plan *plan, struct side base, const char *arguments)
{
	struct side *side = PUSH(plan->sides, plan->nr_sides);
	struct error err;

	*side = base;
	side->label = xstrdup(arguments);
	side->description = json_deep_copy(base.description);
	if (!base.kind->derive(side, arguments, &err))
		return 0;
	say("%s", err.text);
	return SCHEDULE_REFUSED;
}

static size_t side_labelled(const struct plan *plan, const char *label)
{
	size_t at = 0;

	while (at < plan->nr_sides && strcmp(plan->sides[at].label, label))
		at++;
	return at;
}

static const char *untried_switch(const struct candidate *candidate, size_t nth)
{
	return candidate->arguments ? NULL : candidate->mitigation->switches[nth];
}

/* Tries the nth switch of every candidate that has not moved yet. */
static int try_switches(struct survey *survey, size_t nth)
{
	struct plan trial = { .seed = survey->plan->seed, .timeout_ns = survey->plan->timeout_ns };
	struct document doc = { 0 };
	int ret = 0;

	for (size_t i = 0; !ret && i < survey->nr_candidates; i++) {
		const char *arguments = untried_switch(&survey->candidates[i], nth);

		if (arguments && side_labelled(&trial, arguments) == trial.nr_sides)
			ret = add_side(&trial, survey->plan->sides[0], arguments);
	}
	if (!ret && trial.nr_sides)
		ret = boot(&trial, &doc);
	for (size_t i = 0; !ret && doc.results && i < survey->nr_candidates; i++) {
		struct candidate *candidate = &survey->candidates[i];
		const char *arguments = untried_switch(candidate, nth);
		json_t *host =
			arguments ? doc.results[side_labelled(&trial, arguments)].host : NULL;

		if (host && mitigation_moved(candidate->mitigation, survey->host, host)) {
			candidate->arguments = arguments;
			candidate->reached = json_incref(json_at(host, "mitigations"));
		}
	}
	document_free(&doc);
	plan_free(&trial);
	return ret;
}

/* Takes the role's reference. */
static void cast(struct side *side, json_t *role, char *label)
{
	json_object_set_new(side->description, "attribute", role);
	free(side->label);
	side->label = label;
}

static bool go_together(const struct candidate *a, const struct candidate *b)
{
	return a->reached && b->reached && json_equal(a->reached, b->reached);
}

/* Switches that lead to the same state make one side, which the first of them adds. */
static int add_single(struct survey *survey, const struct candidate *candidate, struct words *all)
{
	struct plan *plan = survey->plan;
	struct words names = { 0 };

	for (const struct candidate *other = survey->candidates; other < candidate; other++)
		if (go_together(other, candidate))
			return 0;
	for (size_t i = 0; i < survey->nr_candidates; i++)
		if (go_together(&survey->candidates[i], candidate))
			words_add(&names, "%s", survey->candidates[i].mitigation->name);

	const int ret = add_side(plan, plan->sides[0], candidate->arguments);
	AUTO_FREE char *name = words_join(&names, "+");

	cast(&plan->sides[plan->nr_sides - 1],
	     json_pack("{ss so so}", "role", "one", "mitigations", json_words(&names), "switch",
		       json_text(candidate->arguments)),
	     xasprintf("%s off", name));
	words_add(all, "%s", candidate->arguments);
	words_free(&names);
	return ret;
}

/* Old kernels lack mitigations=off, and in some a forced mitigation outranks it. */
static int add_all_off(struct plan *plan, const struct words *all)
{
	AUTO_FREE char *arguments = words_join(all, " ");
	const int ret = add_side(plan, plan->sides[0], arguments);

	cast(&plan->sides[plan->nr_sides - 1],
	     json_pack("{ss so}", "role", "all", "switch", json_text(arguments)),
	     xstrdup("all off"));
	return ret;
}

static int add_sides(struct survey *survey)
{
	struct plan *plan = survey->plan;
	json_t *immovable = json_array();
	AUTO_WORDS all = { 0 };
	int ret = 0;

	words_add(&all, "mitigations=off");
	for (size_t i = 0; !ret && i < survey->nr_candidates; i++) {
		const struct candidate *candidate = &survey->candidates[i];

		if (candidate->arguments)
			ret = add_single(survey, candidate, &all);
		else
			json_array_append_new(
				immovable,
				json_pack("{so so}", "name", json_text(candidate->mitigation->name),
					  "switch", json_text(candidate->mitigation->switches[0])));
	}
	plan->intervals_per_row = attribution_intervals(plan->nr_sides - 1);
	cast(&plan->sides[0], json_pack("{ss so}", "role", "default", "immovable", immovable),
	     xstrdup(plan->sides[0].label ?: "default"));
	if (!ret && plan->nr_sides == 1) {
		say("there is nothing to attribute: %s",
		    survey->nr_candidates
			    ? "no switch moves any of this kernel's active mitigations"
			    : "this kernel reports no active mitigation");
		ret = SCHEDULE_BROKEN;
	}
	ret = ret ?: add_all_off(plan, &all);
	return ret;
}

int survey_mitigations(struct plan *plan)
{
	struct survey survey = { .plan = plan };
	struct document doc = { 0 };
	const struct side_kind *kind = plan->sides->kind;
	struct mitigations list;
	struct error err;

	if (kind->can_derive && kind->can_derive(plan->sides, "mitigations=off", &err)) {
		say("%s", err.text);
		return SCHEDULE_REFUSED;
	}

	int ret = boot(plan, &doc);

	survey.host = doc.results[0].host;
	mitigations_of(&list, survey.host);
	for (size_t i = 0; i < list.count; i++)
		if (mitigation_is_active(&list.at[i], survey.host))
			PUSH(survey.candidates, survey.nr_candidates)->mitigation = &list.at[i];
	for (size_t nth = 0; !ret && nth < NR_SWITCHES; nth++)
		ret = try_switches(&survey, nth);
	ret = ret ?: add_sides(&survey);
	for (size_t i = 0; i < survey.nr_candidates; i++)
		json_decref(survey.candidates[i].reached);
	free(survey.candidates);
	mitigations_free(&list);
	document_free(&doc);
	return ret;
}
