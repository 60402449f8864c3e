/* The kernel's vulnerability lines, and what they say about KPTI and retpolines. */
#include "host/probe.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define VULNERABILITIES SYS_CPU "/vulnerabilities"
/* RHEL 6 and 7 switch mitigations here at run time, and at first showed them nowhere else. */
#define RHEL_SWITCHES "/sys/kernel/debug/x86"
#define UNKNOWN "unknown"

struct spectre_v2 {
	const char *head;
	const char *retpoline;
	const char *mode;
};

/* Whole heads only: "IBRS" is also inside "IBRS_FW", and "Vulnerable" can still run retpolines. */
static const struct spectre_v2 heads[] = {
	{ "Not affected", "off", "not-affected" },
	{ "Vulnerable", "off", "none" },
	{ "Vulnerable: Minimal generic ASM retpoline", "partial", "minimal" },
	{ "Vulnerable: Minimal AMD ASM retpoline", "partial", "minimal" },
	{ "Mitigation: Full generic retpoline", "on", "retpoline" },
	{ "Mitigation: Retpolines", "on", "retpoline" },
	{ "Mitigation: Full AMD retpoline", "partial", "lfence" },
	{ "Mitigation: LFENCE", "partial", "lfence" },
	{ "Vulnerable: LFENCE", "partial", "lfence" },
	{ "Mitigation: IBRS", "off", "ibrs" },
	{ "Mitigation: Enhanced IBRS", "off", "eibrs" },
	{ "Mitigation: Enhanced IBRS + Retpolines", "on", "eibrs+retpoline" },
	{ "Mitigation: Enhanced IBRS + LFENCE", "partial", "eibrs+lfence" },
	{ "Mitigation: Enhanced / Automatic IBRS", "off", "eibrs" },
	{ "Mitigation: Enhanced / Automatic IBRS + Retpolines", "on", "eibrs+retpoline" },
	{ "Mitigation: Enhanced / Automatic IBRS + LFENCE", "partial", "eibrs+lfence" },
	{ "Vulnerable: eIBRS with unprivileged eBPF", "off", "eibrs" },
	{ "Vulnerable: eIBRS+LFENCE with unprivileged eBPF and SMT", "partial", "eibrs+lfence" },
	/* RHEL 6 and 7. */
	{ "Mitigation: Full retpoline", "on", "retpoline" },
	{ "Mitigation: Full retpoline and IBRS (user space)", "on", "retpoline" },
	{ "Vulnerable: Retpoline without IBPB", "on", "retpoline" },
	{ "Vulnerable: Retpoline on Skylake+", "on", "retpoline" },
	{ "Vulnerable: Retpoline with unsafe module(s)", "on", "retpoline" },
	{ "Vulnerable: Minimal ASM retpoline", "partial", "minimal" },
	{ "Vulnerable: AMD retpoline (LFENCE/JMP)", "partial", "lfence" },
	{ "Mitigation: IBRS (kernel)", "off", "ibrs" },
	{ "Mitigation: IBRS (kernel and user space)", "off", "ibrs" },
	{ "Mitigation: IBP disabled", "off", "ibp-disabled" },
	/* SUSE and Oracle. */
	{ "Mitigation: Indirect Branch Restricted Speculation", "off", "ibrs" },
	{ "Mitigation: Basic IBRS", "off", "ibrs" },
};

/* A file that is listed but cannot be read gives null. */
static json_t *read_vulnerabilities(const char *root)
{
	json_t *lines = json_object();
	AUTO_WORDS names = { 0 };

	sysroot_list(root, VULNERABILITIES, &names);
	for (size_t i = 0; i < names.count; i++) {
		AUTO_JSON *key = json_text(names.at[i]);

		set_owned_text(lines, json_string_value(key),
			       sysroot_read(root, VULNERABILITIES "/%s", names.at[i]));
	}
	return lines;
}

/* RHEL 6 and 7 keep the state in a variable that can be switched, so their flag can be stale. */
static bool flag_is_reliable(const struct probe *probe)
{
	const char *release = json_text_at(probe->host, "kernel.release");

	return probe->flags && !text_starts(release, "2.6.32-") && !text_starts(release, "3.10.0-");
}

static bool kpti_was_asked_for(const struct probe *probe)
{
	const json_t *parameters = json_at(probe->host, "kernel.parameters");

	return text_is(parameter_value(parameters, "pti"), "on") ||
	       text_is(parameter_value(parameters, "kpti"), "");
}

static const char *kpti_state(const struct probe *probe, const char *line)
{
	const double switched = sysroot_number(probe->root, RHEL_SWITCHES "/pti_enabled");
	const bool unaffected = text_is(line, "Not affected");
	const bool flagged = text_lists(probe->flags, "pti") || text_lists(probe->flags, "kaiser");

	if (switched == 1)
		return "on";
	if (switched == 0)
		return unaffected ? "not-needed" : "off";
	if (text_is(line, "Vulnerable"))
		return "off";
	if (text_is(line, "Mitigation: PTI"))
		return "on";
	/* Forced on an unaffected CPU, it shows only in the flags. */
	if (flag_is_reliable(probe))
		return flagged ? "on" : unaffected ? "not-needed" : UNKNOWN;
	return unaffected && !flagged && !kpti_was_asked_for(probe) ? "not-needed" : UNKNOWN;
}

size_t line_head_length(const char *line)
{
	const char *dash = strstr(line, " - ");
	const size_t length = strcspn(line, ",;");

	return dash && dash < line + length ? (size_t)(dash - line) : length;
}

static struct spectre_v2 spectre_v2_from_line(const char *line)
{
	for (size_t i = 0; i < ARRAY_SIZE(heads); i++)
		if (text_starts(line, heads[i].head) &&
		    line_head_length(line) == strlen(heads[i].head))
			return heads[i];
	return (struct spectre_v2){ NULL, UNKNOWN, UNKNOWN };
}

static struct spectre_v2 spectre_v2_from_switches(const char *root)
{
	const double retpoline = sysroot_number(root, RHEL_SWITCHES "/retp_enabled");
	const double ibrs = sysroot_number(root, RHEL_SWITCHES "/ibrs_enabled");
	struct spectre_v2 state = { NULL, retpoline == 0 ? "off" : UNKNOWN, UNKNOWN };

	if (retpoline == 1)
		return (struct spectre_v2){ NULL, "on", "retpoline" };
	if (ibrs == 1 || ibrs == 2)
		state.mode = "ibrs";
	else if (ibrs == 0 && retpoline == 0)
		state.mode = "none";
	return state;
}

static bool is_affected(const json_t *lines, const char *name)
{
	const char *line = json_text_at(lines, name);

	return text_starts(line, "Mitigation") || text_starts(line, "Vulnerable");
}

/* Without a vendor, flaws that only AMD's designs have still tell. */
static bool is_amd(const struct probe *probe, const json_t *lines)
{
	const char *vendor = json_text_at(probe->host, "cpu.vendor");

	if (vendor)
		return text_lists("AuthenticAMD HygonGenuine", vendor);
	return is_affected(lines, "spec_rstack_overflow") || is_affected(lines, "tsa");
}

json_t *describe_mitigations(const struct probe *probe)
{
	json_t *mitigations = json_object();
	json_t *lines = json_incref(probe->vulnerabilities) ?: read_vulnerabilities(probe->root);
	const char *line = json_text_at(lines, "spectre_v2");
	const struct spectre_v2 state =
		line ? spectre_v2_from_line(line) : spectre_v2_from_switches(probe->root);

	json_set_text(mitigations, "kpti", kpti_state(probe, json_text_at(lines, "meltdown")));
	json_set_text(mitigations, "retpoline", state.retpoline);
	/* The kernel has one wording for Intel's enhanced and AMD's automatic IBRS. */
	if (text_starts(state.mode, "eibrs") && is_amd(probe, lines))
		set_owned_text(mitigations, "spectre_v2_mode", xasprintf("auto%s", state.mode + 1));
	else
		json_set_text(mitigations, "spectre_v2_mode", state.mode);
	json_object_set_new(mitigations, "vulnerabilities", lines);
	return mitigations;
}
