/* Mitigations one by one: where a host shows each, what switches it off, and who pays for it. */
#pragma once

#include "util/json.h"

#define NR_SWITCHES 2

struct mitigation {
	const char *name; /* "KPTI" */
	const char *file; /* its vulnerability */
	const char *part; /* what its part of that line starts with; NULL for the line's head */
	/* To be tried in this order. Kernels differ, so only a boot tells whether one works. */
	const char *switches[NR_SWITCHES];
	/* The states in which ordinary system calls pay for it, and what people call that. */
	struct {
		const char *state, *name;
	} paid[4];
	bool host_only; /* it lies in microcode, in the hypervisor or between sibling threads */
};

struct mitigations {
	struct mitigation *at;
	size_t count;
	struct words strings;
};

/* Those that are known, and one for each of the host's vulnerabilities that is not. */
void mitigations_of(struct mitigations *list, const json_t *host);
void mitigations_free(struct mitigations *list);
bool mitigation_file_is_known(const char *file);

bool mitigation_is_active(const struct mitigation *mitigation, const json_t *host);
/* Whether it is active on either host, and not in the same way. */
bool mitigation_moved(const struct mitigation *mitigation, const json_t *before,
		      const json_t *after);

/* Adds KPTI's and the retpolines' states, and the names of all else that ordinary calls pay for. */
void mitigations_paid(struct words *names, const json_t *host);
/*
 * Adds those that no guest can switch: all of them, or unless NULL those that the arguments name.
 */
void mitigations_of_host_only(struct words *names, const char *arguments);
/* Adds the files that call the host vulnerable. */
void mitigations_lacking(struct words *files, const json_t *host);
