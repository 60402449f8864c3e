#include "run/scheduler.h"

#include "result/conditions.h"

#include <string.h>

static bool differ(const char *a, const char *b)
{
	return strcmp(a ? a : "", b ? b : "") != 0;
}

static bool asked_to_differ(const struct side *a, const struct side *b)
{
	return differ(a->kernel, b->kernel) ||
	       differ(json_text_at(a->description, "append"),
		      json_text_at(b->description, "append")) ||
	       differ(json_text_at(a->description, "qemu_cpu"),
		      json_text_at(b->description, "qemu_cpu"));
}

/* In what they found themselves to be, as against what they were told. */
static bool came_up_alike(const struct result *a, const struct result *b)
{
	AUTO_FACTS facts;
	bool alike = true;

	facts_of(&facts, (const struct result *[]){ a, b }, NULL, 2);
	for (const struct fact *fact = facts.at; fact < facts.at + facts.count; fact++)
		alike &= !fact->differs || fact->condition->topic == TOPIC_BOOT ||
			 !text_starts(fact->key, "host.");
	return alike;
}

static void check_likeness(const struct plan *plan, struct document *doc, size_t side)
{
	for (size_t earlier = 0; earlier < side; earlier++) {
		if (!asked_to_differ(&plan->sides[earlier], &plan->sides[side]) ||
		    !came_up_alike(&doc->results[earlier], &doc->results[side]))
			continue;
		notices_add(&doc->results[side].notices, "no-effect",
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

		if (text_starts(word, "pti=") || text_is(word, "nopti"))
			asked = word;
	}
	if (text_is(asked, "pti=on") && (text_is(reached, "off") || text_is(reached, "not-needed")))
		notices_add(&result->notices, "no-effect",
			    "it was booted with pti=on, but KPTI is off");
	if ((text_is(asked, "pti=off") || text_is(asked, "nopti")) && text_is(reached, "on"))
		notices_add(&result->notices, "no-effect", "it was booted with %s, but KPTI is on",
			    asked);
}

void review_arguments(const struct plan *plan, struct document *doc, size_t index)
{
	check_likeness(plan, doc, index);
	check_kpti(&doc->results[index]);
}
