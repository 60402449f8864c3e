/* What the commands that measure have in common: from options to a plan to a saved result. */
#pragma once

#include "cli/command.h"
#include "result/result.h"
#include "run/plan.h"

/* -o, --label, --quick and --seed */
extern const struct cli_option measure_options[];
/* --timeout */
extern const struct cli_option deadline_options[];
/* --latency, --counters and --profile */
extern const struct cli_option metric_options[];
/* --rounds, --pairs and --budget */
extern const struct cli_option round_options[], pair_options[], budget_options[];

struct measurement {
	struct plan plan;
	struct document doc;
	char *command, *local_command; /* as in struct result */
	char *output;		       /* the file to save to, or NULL */
	bool unsaved;		       /* saving it failed */
	bool unfinished;	       /* another machine was not left as it was found */
};

/*
 * Completes a plan that has its sides: rows, pace, seed and deadline. Finds out now whether the
 * result can be saved. Failures are the user's.
 */
int measurement_prepare(struct measurement *measurement, const struct args *args,
			const char *default_patterns, struct error *err);
/* The part of that which takes the value of -o, if any. */
int measurement_choose_output(struct measurement *measurement, const char *path, struct error *err);
/* The part of that which has to be done again if sides are added. */
int measurement_pace(struct measurement *measurement, const struct args *args, struct error *err);
/*
 * Measures and saves, says what went wrong, and returns the exit status so far. If nothing came of
 * it, the document is left without results.
 */
int measurement_run(struct measurement *measurement);
/* The end of that, for a command that gives up before it. Returns the status, or a worse one. */
int measurement_finish(struct measurement *measurement, int status);
void measurement_free(struct measurement *measurement);

/* A new name. They sort by time, which is the order that compare and plot read files in. */
char *name_by_time(void);
