#include "guest/review.h"

#include "guest/guest.h"
#include "host/host.h"
#include "result/conditions.h"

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

/* In what they found themselves to be, as against what they were told. */
static bool came_up_alike(const struct result *a, const struct result *b)
{
	struct facts facts;
	bool alike = true;

	facts_of(&facts, (const struct result *[]){ a, b }, NULL, 2);
	for (const struct fact *fact = facts.at; fact < facts.at + facts.count; fact++)
		alike &= !fact->differs || fact->condition->topic == TOPIC_BOOT ||
			 !text_starts(fact->key, "host.");
	facts_free(&facts);
	return alike;
}

static void check_likeness(const struct plan *plan, struct document *doc, size_t side)
{
	for (size_t earlier = 0; earlier < side; earlier++) {
		const struct guest *other = guest_of(&plan->sides[earlier]);

		if (!other || !asked_to_differ(other, guest_of(&plan->sides[side])) ||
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

		if (word && (!strncmp(word, "pti=", 4) || !strcmp(word, "nopti")))
			asked = word;
	}
	if (!differ(asked, "pti=on") && (!differ(reached, "off") || !differ(reached, "not-needed")))
		notices_add(&result->notices, "no-effect",
			    "it was booted with pti=on, but KPTI is off");
	if ((!differ(asked, "pti=off") || !differ(asked, "nopti")) && !differ(reached, "on"))
		notices_add(&result->notices, "no-effect", "it was booted with %s, but KPTI is on",
			    asked);
}

static void check_memory_disk(struct result *result)
{
	const char *why = json_text_at(result->filesystem, "no_disk");
	bool uses_files = false;

	for (size_t i = 0; i < result->nr_rows; i++)
		uses_files |= result->rows[i].uses_files;
	if (why && uses_files)
		notices_add(&result->notices, "no-disk", "file rows ran in memory, on %s: %s",
			    json_text_at(result->filesystem, "type") ?: "tmpfs", why);
	if (why && !uses_files) {
		json_decref(result->filesystem);
		result->filesystem = NULL;
	}
}

static void check_vcpus(const struct guest *guest, struct result *result)
{
	const double online = json_number_at(result->host, "cpu.online");

	if (online < guest->vcpus)
		notices_add(
			&result->notices, "vcpus",
			"the guest has %u vCPUs, but its kernel uses only %g; finding the others "
			"takes CONFIG_SMP and CONFIG_ACPI",
			guest->vcpus, online);
}

static void check_disk(const struct side *side, struct result *result)
{
	json_t *beneath =
		json_at(result->filesystem, "driver") ? host_filesystem(NULL, side->dir) : NULL;

	if (json_true_at(beneath, "fsync_free"))
		notices_add(&result->notices, "fsync-free",
			    "the guest's disk lies where the host's fsync reaches no device; "
			    "choose another place with --dir");
	json_decref(beneath);
}

/* These two are about time, and have no bearing on a count. */
static void drop_timing_notices(json_t *host)
{
	struct notices notices = { 0 };

	notices_read(&notices, host);
	notices_remove(&notices, NOTICE_EMULATED_CPU);
	notices_remove(&notices, NOTICE_LOAD);
	notices_write(host, &notices, "host");
	notices_free(&notices);
}

void guest_review(const struct plan *plan, struct document *doc, size_t index)
{
	struct result *result = &doc->results[index];

	if (result->counted)
		drop_timing_notices(result->host);
	result->kernel_path = guest_of(&plan->sides[index])->kernel;
	/* Ours holds the clock rate that we measured, and --append tells the rest. */
	json_object_set_new(json_at(result->host, "kernel"), "command_line_hash", json_null());
	check_likeness(plan, doc, index);
	check_kpti(result);
	check_vcpus(guest_of(&plan->sides[index]), result);
	check_memory_disk(result);
	if (!result->counted)
		check_disk(&plan->sides[index], result);
	if (guest_of(&plan->sides[index])->unpinned)
		notices_add(&result->notices, "unpinned",
			    "the vCPUs could not be pinned, so the host may have moved them");
}
