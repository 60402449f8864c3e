/* Running the copy of syscost that is on the other machine. cli/errand.c is the far end. */
#pragma once

#include "remote/machine.h"
#include "run/greeting.h"
#include "run/progress.h"

/* Its output has lines that start so, and then one that is this, before some JSON. */
#define ERRAND_PROGRESS "syscost-progress "
#define ERRAND_ANSWER "syscost-answer"

struct errand {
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
int errand_run(struct machine *machine, struct errand *errand, struct error *err);
/* Measures nothing, and gives {"cpus": N, "host": ...} if the options can be used there. */
json_t *errand_check(struct machine *machine, const struct words *argv, struct error *err);
/* Waits until the machine's start-up jobs have been started, within the limit of settling. */
int errand_await_services(struct machine *machine, struct error *err);
/* How long an errand with this plan's rows, on so many sides, may be silent. */
int64_t errand_patience_ns(const struct plan *plan, size_t nr_sides);
