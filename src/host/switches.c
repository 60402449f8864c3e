#include "host/switches.h"

#include <stdlib.h>
#include <string.h>

/* These share one VERW instruction, and the kernel keeps it until all have been switched off. */
#define VERW_OFF "mds=off tsx_async_abort=off mmio_stale_data=off reg_file_data_sampling=off"

static const struct mitigation known[] = {
	{ "KPTI", "meltdown", NULL, { "pti=off", "nopti" } },
	{ "Spectre v1", "spectre_v1", NULL, { "nospectre_v1" } },
	{ "Spectre v2", "spectre_v2", NULL, { "spectre_v2=off", "nospectre_v2" } },
	{ "BHI", "spectre_v2", "BHI: ", { "spectre_bhi=off" } },
	{ "IBPB", "spectre_v2", "IBPB: ", { "spectre_v2_user=off" } },
	{ "STIBP", "spectre_v2", "STIBP: ", { "spectre_v2_user=off" } },
	{ "SSB", "spec_store_bypass", NULL, { "spec_store_bypass_disable=off" } },
	{ "L1TF", "l1tf", NULL, { "l1tf=off" } },
	{ "MDS", "mds", NULL, { "mds=off", VERW_OFF } },
	{ "TAA", "tsx_async_abort", NULL, { "tsx_async_abort=off", VERW_OFF } },
	{ "MMIO", "mmio_stale_data", NULL, { "mmio_stale_data=off", VERW_OFF } },
	{ "RFDS", "reg_file_data_sampling", NULL, { "reg_file_data_sampling=off", VERW_OFF } },
	{ "Retbleed", "retbleed", NULL, { "retbleed=off" } },
	{ "SRSO", "spec_rstack_overflow", NULL, { "spec_rstack_overflow=off" } },
	{ "ITS", "indirect_target_selection", NULL, { "indirect_target_selection=off" } },
	{ "GDS", "gather_data_sampling", NULL, { "gather_data_sampling=off" } },
	{ "SRBDS", "srbds", NULL, { "srbds=off" } },
	{ "TSA", "tsa", NULL, { "tsa=off" } },
	{ "VMSCAPE", "vmscape", NULL, { "vmscape=off" } },
};

static bool is_known(const char *file)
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
		if (is_known(file))
			continue;
		/* Every switch since 2019 has been named so. */
		words_add(&list->strings, "%s=off", file);
		*PUSH(list->at, list->count) = (struct mitigation){
			file, file, NULL, { list->strings.at[list->strings.count - 1] }
		};
	}
}

void mitigations_free(struct mitigations *list)
{
	words_free(&list->strings);
	free(list->at);
}

static bool starts(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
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
	if (mitigation->part) {
		line = strstr(line, mitigation->part);
		line = line ? line + strlen(mitigation->part) : "";
	}
	return xstrndup(line, strcspn(line, ",;"));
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
		if (starts(state, openings[i]))
			return true;
	for (size_t i = 0; i < ARRAY_SIZE(attempts); i++)
		if (starts(state, "Vulnerable: ") && strstr(state, attempts[i]))
			return true;
	return false;
}

bool mitigation_is_active(const struct mitigation *mitigation, const json_t *host)
{
	char *state = state_of(mitigation, host);
	const bool active = is_active_state(state);

	free(state);
	return active;
}

bool mitigation_moved(const struct mitigation *mitigation, const json_t *before,
		      const json_t *after)
{
	char *old = state_of(mitigation, before), *new = state_of(mitigation, after);
	const bool moved = (is_active_state(old) || is_active_state(new)) && strcmp(old, new);

	free(old);
	free(new);
	return moved;
}
