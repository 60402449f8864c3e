/* What a program asks of the kernel, and how long it takes. Unknown numbers are NAN. */
#pragma once

#include "util/words.h"

#include <math.h>

#define MAX_SUMMARY_BYTES (256 << 20) /* strace -C puts the whole trace before it */
#define MAX_DISTINCT_CALLS 4096

struct call_count {
	char name[32];
	double count;
};

struct profile {
	struct call_count *calls; /* each name once */
	size_t nr_calls;
	double elapsed_s;
	double busy_cpus; /* CPU time over elapsed time */
	double faults, switches;
	const char *cpu_name; /* where it ran, or NULL; not owned */
	struct words warnings;
};

#define EMPTY_PROFILE ((struct profile){ .busy_cpus = NAN, .faults = NAN, .switches = NAN })

/* Adds the counts of every table of strace -c, perf trace -s or syscount, and ignores other text.
 */
int profile_read_summary(struct profile *profile, const char *text, size_t length,
			 struct error *err);

/* Fails unless both the command and strace can be found. */
int profile_check_command(char *const *argv, struct error *err);
/* Runs the command twice, under strace and plainly. With any_status, it need not exit with 0. */
int profile_observe(struct profile *profile, char *const *argv, bool any_status, struct error *err);

/* NULL if the program never made the call. */
struct call_count *profile_find(const struct profile *profile, const char *name);
double profile_total_calls(const struct profile *profile);
void profile_free(struct profile *profile);
