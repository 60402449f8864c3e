/* `ab --bisect`: exit statuses as `git bisect run` reads them. */
#pragma once

#include "cli/measure.h"

enum bisect_status {
	BISECT_GOOD = 0,
	BISECT_BAD = 1,
	BISECT_SKIP = 125,
	BISECT_ABORT = 128, /* never the commit's fault */
};

extern const struct cli_option bisect_options[];

/* Fails if the plan cannot give a single answer. */
int bisect_check(const struct plan *plan, struct error *err);
/* For a measurement that has been run. Says which answer it gives, and why. */
enum bisect_status bisect_judge(const struct measurement *measurement);
