#include "side/guest/guest.h"

#include "host/host.h"
#include "host/mitigations.h"
#include "run/scheduler.h"

#include <stdlib.h>

#define VULNERABILITIES "mitigations.vulnerabilities"

/* What is attached to a process of the host does not reach a guest's system calls. */
static void check_beneath(const struct guest *guest, struct result *result)
{
	AUTO_NOTICES notices = { 0 };

	notices_read(&notices, guest->beneath);
	for (const struct notice *at = notices.at; at < notices.at + notices.count; at++)
		if (!text_lists("seccomp audit", at->code))
			notices_add(&result->notices, at->code,
				    "on the machine under the guest, %s", at->text);
}

static void check_mitigations(const struct guest *guest, struct result *result)
{
	struct words lines = { 0 };
	const char *file;
	json_t *line;

	json_object_foreach(json_at(result->host, VULNERABILITIES), file, line) {
		const char *hosts = json_text_at(json_at(guest->beneath, VULNERABILITIES), file);

		if (hosts && !text_is(json_string_value(line), hosts))
			words_add(&lines, "%s is '%s' against '%s'", file, json_string_value(line),
				  hosts);
	}

	AUTO_FREE char *list = words_take(&lines, "; ");

	if (*list)
		notices_add(&result->notices, "guest-mitigations",
			    "the guest's mitigations are not its host's: %s", list);
}

static void check_switches(const struct guest *guest, struct result *result)
{
	struct words names = { 0 };

	mitigations_of_host_only(&names, guest->append);

	AUTO_FREE char *list = words_take(&names, ", ");

	if (*list)
		notices_add(&result->notices, "no-effect",
			    "a guest cannot switch %s; --host with --reboot does that on a real "
			    "machine",
			    list);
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
	AUTO_JSON *beneath =
		json_at(result->filesystem, "driver") ? host_filesystem(NULL, side->dir) : NULL;

	if (json_true_at(beneath, "fsync_free"))
		notices_add(&result->notices, "fsync-free",
			    "the guest's disk lies where the host's fsync reaches no device; "
			    "choose another place with --dir");
}

void guest_review(const struct plan *plan, struct document *doc, size_t index)
{
	const struct guest *guest = plan->sides[index].settings;
	struct result *result = &doc->results[index];

	/* Guests boot together on the same CPUs, and take that time from each other. */
	if (result->host)
		notices_remove_from(result->host, NOTICE_STEAL);
	/* These two are about time, and have no bearing on a count. */
	if (result->counted) {
		notices_remove_from(result->host, NOTICE_EMULATED_CPU);
		notices_remove_from(result->host, NOTICE_LOAD);
	}
	/* Ours holds the clock rate that we measured, and --append tells the rest. */
	json_object_set_new(json_at(result->host, "kernel"), "command_line_hash", json_null());
	review_arguments(plan, doc, index);
	check_beneath(guest, result);
	/* The sides that attribute adds are meant to differ, and it has a note of its own. */
	if (!json_at(result->side, "attribute.switch")) {
		check_switches(guest, result);
		if (!plan->sides[index].emulated)
			check_mitigations(guest, result);
	}
	check_vcpus(guest, result);
	check_memory_disk(result);
	if (!result->counted)
		check_disk(&plan->sides[index], result);
	if (guest->unpinned)
		notices_add(&result->notices, "unpinned",
			    "the vCPUs could not be pinned, so the host may have moved them");
}
