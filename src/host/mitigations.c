#include "host/mitigations.h"

#include "host/probe.h"

#include <stdlib.h>
#include <string.h>

/* These share one VERW instruction, and the kernel keeps it until all have been switched off. */
#define VERW_OFF "mds=off tsx_async_abort=off mmio_stale_data=off reg_file_data_sampling=off"

#define CLEARED "Mitigation: Clear CPU buffers"
#define ATTEMPTED "Vulnerable: Clear CPU buffers attempted"

static const struct mitigation known[] = {
	{ "KPTI", "meltdown", .switches = { "pti=off", "nopti" } },
	{ "Spectre v1", "spectre_v1", .switches = { "nospectre_v1" } },
	{ "Spectre v2", "spectre_v2", .switches = { "spectre_v2=off", "nospectre_v2" },
	  /* The kernel prints nothing after these two, whatever it does about BHI. */
	  .paid = { { "Vulnerable: eIBRS with unprivileged eBPF", "BHI unknown" },
		    { "Vulnerable: eIBRS+LFENCE with unprivileged eBPF and SMT",
		      "BHI unknown" } } },
	{ "BHI", "spectre_v2", "BHI: ", .switches = { "spectre_bhi=off" },
	  .paid = { { "SW loop", "BHI: SW loop" }, { "BHI_DIS_S", "BHI: BHI_DIS_S" } } },
	{ "IBPB", "spectre_v2", "IBPB: ", .switches = { "spectre_v2_user=off" },
	  .paid = { { "always-on", "IBPB: always-on" } } },
	{ "STIBP", "spectre_v2", "STIBP: ", .switches = { "spectre_v2_user=off" },
	  .paid = { { "always-on", "STIBP: always-on" }, { "forced", "STIBP: forced" } },
	  .host_only = true },
	{ "SSB", "spec_store_bypass", .switches = { "spec_store_bypass_disable=off" },
	  .paid = { { "Mitigation: Speculative Store Bypass disabled", "SSBD" } } },
	{ "L1TF", "l1tf", .switches = { "l1tf=off" } },
	{ "MDS", "mds", .switches = { "mds=off", VERW_OFF },
	  .paid = { { CLEARED, "VERW" }, { ATTEMPTED, "VERW" } } },
	{ "TAA", "tsx_async_abort", .switches = { "tsx_async_abort=off", VERW_OFF },
	  .paid = { { CLEARED, "VERW" }, { ATTEMPTED, "VERW" } } },
	{ "MMIO", "mmio_stale_data", .switches = { "mmio_stale_data=off", VERW_OFF } },
	{ "RFDS", "reg_file_data_sampling", .switches = { "reg_file_data_sampling=off", VERW_OFF },
	  .paid = { { "Mitigation: Clear Register File", "VERW" } } },
	{ "Retbleed", "retbleed", .switches = { "retbleed=off" },
	  .paid = { { "Mitigation: untrained return thunk", "return thunks" },
		    { "Mitigation: IBPB", "IBPB on entry" },
		    { "Mitigation: Stuffing", "call depth tracking" } } },
	{ "SRSO", "spec_rstack_overflow", .switches = { "spec_rstack_overflow=off" },
	  .paid = { { "Mitigation: Safe RET", "Safe RET" },
		    { "Mitigation: safe RET", "Safe RET" },
		    { "Vulnerable: Safe RET", "Safe RET" },
		    { "Mitigation: IBPB", "IBPB on entry" } } },
	{ "ITS", "indirect_target_selection", .switches = { "indirect_target_selection=off" },
	  .paid = { { "Mitigation: Aligned branch/return thunks", "ITS thunks" },
		    { "Mitigation: Retpolines", "call depth tracking" } } },
	{ "GDS", "gather_data_sampling", .switches = { "gather_data_sampling=off" },
	  .host_only = true },
	{ "SRBDS", "srbds", .switches = { "srbds=off" }, .host_only = true },
	{ "TSA", "tsa", .switches = { "tsa=off" },
	  /* In a guest the stable series make the attempt, and mainline does not. */
	  .paid = { { CLEARED, "VERW" },
		    { CLEARED ": user/kernel boundary", "VERW" },
		    { ATTEMPTED, "perhaps VERW" } } },
	{ "VMSCAPE", "vmscape", .switches = { "vmscape=off" }, .host_only = true },
	{ "iTLB multihit", "itlb_multihit", .switches = { "kvm.nx_huge_pages=off" } },
};

/* By the start of spectre_v2_mode. */
static const char *const modes[][2] = {
	{ "ibrs", "IBRS" },
	{ "eibrs", "eIBRS" },
	{ "autoibrs", "AutoIBRS" },
	{ "ibp-disabled", "IBP disabled" },
};

bool mitigation_file_is_known(const char *file)
{
	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		if (!strcmp(known[i].file, file))
			return true;
	return false;
}

void mitigations_of(struct mitigations *list, const json_t *host)
{
	json_t *lines = json_at(host, "mitigations.vulnerabilities"), *line;
	const char *file;

	*list = (struct mitigations){ 0 };
	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		*PUSH(list->at, list->count) = known[i];
	json_object_foreach(lines, file, line) {
		if (mitigation_file_is_known(file))
			continue;
		/* Every switch since 2019 has been named so. */
		words_add(&list->strings, "%s=off", file);
		*PUSH(list->at, list->count) = (struct mitigation){
			file, file, .switches = { list->strings.at[list->strings.count - 1] }
		};
	}
}

void mitigations_free(struct mitigations *list)
{
	words_free(&list->strings);
	free(list->at);
}

/* What the host says of it, as a new string; empty if nothing. */
static char *state_of(const struct mitigation *mitigation, const json_t *host)
{
	const json_t *lines = json_at(host, "mitigations.vulnerabilities");
	const char *line = json_string_value(json_object_get(lines, mitigation->file)) ?: "";
	const char *kpti = json_text_at(host, "mitigations.kpti") ?: "";

	/* Where KPTI is forced, the line does not show it. */
	if (!strcmp(mitigation->file, "meltdown"))
		return xstrdup(strcmp(kpti, "on") ? "" : "Mitigation");
	/* Without the microcode, no kernel makes TSA's attempt on bare metal. */
	if (!strcmp(mitigation->file, "tsa") && text_starts(line, ATTEMPTED) &&
	    json_true_at(host, "platform.bare_metal"))
		return xstrdup("Vulnerable");
	if (mitigation->part) {
		line = strstr(line, mitigation->part);
		line = line ? line + strlen(mitigation->part) : "";
	}
	return xstrndup(line, line_head_length(line));
}

static bool is_active_state(const char *state)
{
	static const char *const openings[] = {
		"Mitigation", "conditional", "always-on", "forced", "SW loop", "BHI_DIS_S",
	};
	/* The kernel pays for these, though it does not trust them. */
	static const char *const attempts[] = { "attempted", "Safe RET", "etpoline", "LFENCE",
						"IBRS" };

	for (size_t i = 0; i < ARRAY_SIZE(openings); i++)
		if (text_starts(state, openings[i]))
			return true;
	for (size_t i = 0; i < ARRAY_SIZE(attempts); i++)
		if (text_starts(state, "Vulnerable: ") && strstr(state, attempts[i]))
			return true;
	return false;
}

bool mitigation_is_active(const struct mitigation *mitigation, const json_t *host)
{
	AUTO_FREE char *state = state_of(mitigation, host);

	return is_active_state(state);
}

bool mitigation_moved(const struct mitigation *mitigation, const json_t *before,
		      const json_t *after)
{
	AUTO_FREE char *old = state_of(mitigation, before), *new = state_of(mitigation, after);

	return (is_active_state(old) || is_active_state(new)) && strcmp(old, new);
}

static void add_state(struct words *names, const char *name, const char *state)
{
	words_add(names, "%s %s", name,
		  text_is(state, "not-needed") ? "not needed" : state ?: "unknown");
}

void mitigations_paid(struct words *names, const json_t *host)
{
	const char *file;
	json_t *line;

	add_state(names, "KPTI", json_text_at(host, "mitigations.kpti"));
	add_state(names, "retpoline", json_text_at(host, "mitigations.retpoline"));
	for (size_t i = 0; i < ARRAY_SIZE(modes); i++)
		if (text_starts(json_text_at(host, "mitigations.spectre_v2_mode"), modes[i][0]))
			words_add_once(names, modes[i][1]);
	for (const struct mitigation *at = known; at < known + ARRAY_SIZE(known); at++) {
		AUTO_FREE char *state = state_of(at, host);

		for (size_t i = 0; i < ARRAY_SIZE(at->paid); i++)
			if (text_is(at->paid[i].state, state))
				words_add_once(names, at->paid[i].name);
	}
	/* What a new mitigation costs is not known, so it is named. */
	json_object_foreach(json_at(host, "mitigations.vulnerabilities"), file, line)
		if (text_starts(json_string_value(line), "Mitigation") &&
		    !mitigation_file_is_known(file))
			words_add(names, "%s", file);
}

void mitigations_of_host_only(struct words *names, const char *arguments)
{
	for (const struct mitigation *at = known; at < known + ARRAY_SIZE(known); at++) {
		AUTO_FREE char *option =
			xstrndup(at->switches[0], strcspn(at->switches[0], "=") + 1);

		if (at->host_only && (!arguments || strstr(arguments, option)))
			words_add(names, "%s", at->name);
	}
}

void mitigations_lacking(struct words *files, const json_t *host)
{
	const char *file;
	json_t *line;

	json_object_foreach(json_at(host, "mitigations.vulnerabilities"), file, line)
		if (text_starts(json_string_value(line), "Vulnerable") ||
		    text_starts(json_string_value(line), "Mitigation: Vulnerable"))
			words_add(files, "%s", file);
}
