/* What a program asks of the kernel, and how long it takes. Unknown numbers are NAN. */
#pragma once

#include "util/words.h"

#include <math.h>

#define MAX_SUMMARY_MIB 256 /* strace -C puts the whole trace before it */
#define MAX_DISTINCT_CALLS 4096

struct call_total {
	char name[32];
	double count;
};

struct activity {
	const char *subject;	  /* names the program */
	struct call_total *calls; /* each name once */
	size_t nr_calls;
	double elapsed_s;
	double busy_cpus; /* CPU time over elapsed time */
	double faults, switches;
	const char *cpu_name; /* where it ran, or NULL; not owned */
	struct words warnings;
};

#define EMPTY_ACTIVITY ((struct activity){ .busy_cpus = NAN, .faults = NAN, .switches = NAN })

/* Adds the counts of every table of strace -c, perf trace -s or syscount, and ignores other text.
 */
int activity_read_summary(struct activity *activity, const char *pasted, size_t length,
			  struct error *err);

/* Fails unless both the command and strace can be found. */
int activity_check_command(char *const *argv, struct error *err);
/* Runs the command twice, under strace and plainly. With any_status, it need not exit with 0. */
int activity_observe(struct activity *activity, char *const *argv, bool any_status,
		     struct error *err);

/* NULL if the program never made the call. */
struct call_total *activity_find(const struct activity *activity, const char *name);
double activity_total_calls(const struct activity *activity);
void activity_free(struct activity *activity);
