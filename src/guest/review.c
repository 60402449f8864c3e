#include "guest/review.h"

#include "guest/guest.h"
#include "host/host.h"

#include <stdlib.h>
#include <string.h>

static bool differ(const char *a, const char *b)
{
	return strcmp(a ? a : "", b ? b : "") != 0;
}

static bool asked_to_differ(const struct guest *a, const struct guest *b)
{
	return differ(a->kernel, b->kernel) || differ(a->append, b->append) ||
	       differ(a->cpu_model, b->cpu_model);
}

/* What a guest found itself to be, without what it was told and what every boot changes. */
static json_t *state_reached(const json_t *host)
{
	json_t *state = json_deep_copy(host);

	json_object_del(state, "boot");
	json_object_del(state, "warnings");
	json_object_del(json_at(state, "kernel"), "parameters");
	return state;
}

static bool came_up_alike(const struct result *a, const struct result *b)
{
	json_t *first = state_reached(a->host), *second = state_reached(b->host);
	const bool alike = json_equal(first, second);

	json_decref(first);
	json_decref(second);
	return alike;
}

static void check_likeness(const struct plan *plan, struct document *doc, size_t side)
{
	for (size_t earlier = 0; earlier < side; earlier++) {
		const struct guest *other = guest_of(&plan->sides[earlier]);

		if (!other || !asked_to_differ(other, guest_of(&plan->sides[side])) ||
		    !came_up_alike(&doc->results[earlier], &doc->results[side]))
			continue;
		words_add(&doc->results[side].warnings,
			  "it came up the same as '%s' although their arguments differ: the same "
			  "kernel build, CPU and mitigations. Unless the arguments change "
			  "something else, they had no effect",
			  plan->sides[earlier].label);
		return;
	}
}

/* Whether pti= or mitigations= wins depends on the kernel's version. */
static void check_kpti(struct result *result)
{
	const json_t *parameters = json_at(result->host, "kernel.parameters");
	const char *reached = json_text_at(result->host, "mitigations.kpti"), *asked = NULL;

	for (size_t i = 0; i < json_array_size(parameters); i++) {
		const char *word = json_string_value(json_array_get(parameters, i));

		if (word && (!strncmp(word, "pti=", 4) || !strcmp(word, "nopti")))
			asked = word;
	}
	if (!differ(asked, "pti=on") && (!differ(reached, "off") || !differ(reached, "not-needed")))
		words_add(&result->warnings, "it was booted with pti=on, but KPTI is off");
	if ((!differ(asked, "pti=off") || !differ(asked, "nopti")) && !differ(reached, "on"))
		words_add(&result->warnings, "it was booted with %s, but KPTI is on", asked);
}

static void check_disk(const struct side *side, struct result *result,
		       const struct result *baseline)
{
	const char *driver = json_text_at(result->filesystem, "driver");
	const char *baseline_driver = json_text_at(baseline->filesystem, "driver");

	if (!driver)
		return;

	json_t *beneath = host_filesystem(NULL, side->dir);

	if (json_true_at(beneath, "fsync_free"))
		words_add(&result->warnings, "the guest's disk lies where the host's fsync reaches "
					     "no device; choose another place with --dir");
	if (baseline_driver && differ(driver, baseline_driver))
		words_add(&result->warnings,
			  "its disk is driven by %s and the baseline's by %s, so file rows also "
			  "compare drivers",
			  driver, baseline_driver);
	json_decref(beneath);
}

void guest_review(const struct plan *plan, struct document *doc, size_t index)
{
	struct result *result = &doc->results[index];

	check_likeness(plan, doc, index);
	check_kpti(result);
	check_disk(&plan->sides[index], result, &doc->results[0]);
	if (guest_of(&plan->sides[index])->unpinned)
		words_add(&result->warnings,
			  "the vCPUs could not be pinned, so the host may have moved them");
}
