/* Running the copy of syscost that is on the other machine. cli/remote_run.c is the far end. */
#pragma once

#include "run/progress.h"
#include "run/round.h"
#include "side/remote/machine.h"

/* Its output has lines that start so, and then one that is this, before some JSON. */
#define REMOTE_RUN_PROGRESS "syscost-progress "
#define REMOTE_RUN_ANSWER "syscost-answer"

struct remote_run {
	struct words argv; /* its options and patterns */
	int64_t patience_ns;
	struct progress *progress; /* or NULL */
	const char *prefix;	   /* for the lines of progress */
	char *answer;		   /* for the caller to free */
};

/*
 * Returns 0 if there is an answer, which may be a partial result, and otherwise a schedule_failure.
 * If the machine fell silent or the connection ended, it is disconnected.
 */
int remote_run_run(struct machine *machine, struct remote_run *remote_run, struct error *err);
/* Measures nothing, and gives {"cpus": N, "host": ...} if the options can be used there. */
json_t *remote_run_check(struct machine *machine, const struct words *argv, struct error *err);
/* Waits until the machine's start-up jobs have been started, within the limit of settling. */
int remote_run_await_services(struct machine *machine, struct error *err);
/* How long a remote run with this plan's rows, on so many sides, may be silent. */
int64_t remote_run_patience_ns(const struct plan *plan, size_t nr_sides);

/* Sides on another machine that is not rebooted. The syscost there schedules them by itself. */

struct ssh_settings {
	struct machine machine;
	struct words remote_run;
};

/* The first side's remote run makes all the results, unless the plan's sides are apart. */
extern const struct side_kind ssh_side;
