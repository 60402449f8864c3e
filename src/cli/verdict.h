/* The options of commands that give verdicts. */
#pragma once

#include "analysis/comparison.h"
#include "cli/command.h"

/* --threshold and --fail-on */
extern const struct cli_option verdict_options[];

struct verdict_policy {
	double threshold; /* a fraction; NAN unless given, which a document takes for the default */
	const char *fail_on; /* "slower", "more" or NULL */
};

int verdict_parse(const struct args *args, struct verdict_policy *policy, struct error *err);
/* Fails unless the policy suits counts, or times. */
int verdict_check(const struct verdict_policy *policy, bool counted, struct error *err);
/* Slower, or for a count more work. */
bool verdict_is_bad(const struct change *change);
/* A new string, for such a change: "syscall/fstat (+23 instructions, +2 locked)". */
char *verdict_grounds(const struct change *change, const struct comparison *comparison);
/* EXIT_FAILED if the policy forbids what was found. Says why, and what could not be judged. */
int verdict_exit_status(const struct verdict_policy *policy, const struct comparison *comparison);
