/* The options of commands that give verdicts. */
#pragma once

#include "cli/command.h"
#include "compare/comparison.h"

/* --threshold and --fail-on */
extern const struct cli_option verdict_options[];

struct verdict_policy {
	double threshold; /* a fraction; NAN unless given, which a document takes for the default */
	bool fail_on_slower;
};

int verdict_parse(const struct args *args, struct verdict_policy *policy, struct error *err);
/* EXIT_FAILED if the policy forbids what was found. Says why, and what could not be judged. */
int verdict_exit_status(const struct verdict_policy *policy, const struct comparison *comparison);
