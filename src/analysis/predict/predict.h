/* How much slower a program will be: what it does, times how much more each thing costs. */
#pragma once

#include "analysis/comparison.h"
#include "util/calls.h"
#include "util/words.h"

#include <math.h>

/* What a program asks of the kernel, and how long it takes. Unknown numbers are NAN. */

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

/*
 * Adds the counts of every table of strace -c, perf trace -s or syscount, and ignores other text.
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

/* How much more an operation costs under B than under A. */

struct price {
	const struct row *row; /* A's */
	const struct row *b_row;
	struct calls calls;
	struct estimate change_ns;
	/* Bounds that hold for all rows at once, or failing that the extremes; NAN if unknown. */
	double least_ns, most_ns;
};

struct prices {
	const struct result *a, *b;
	const char *a_label, *b_label;
	bool paired;
	struct price *at; /* of the rows that both measured with one copy */
	size_t count;
	const struct change **withheld; /* rows that both have, but that cannot be compared */
	size_t nr_withheld;
	const char *unlike;	   /* why A and B as a whole cannot give an interval, or NULL */
	const struct price *entry; /* into the kernel and out, with no work between */
};

/* B is that side. Fails if no row gives the price of a bare entry. They point into it. */
int prices_make(struct prices *prices, const struct comparison *comparison, size_t side,
		struct error *err);
const struct price *prices_find(const struct prices *prices, const char *row_name);
void prices_free(struct prices *prices);

/* NAME for a row syscall/NAME, else NULL. */
const char *price_subject(const struct price *price);

/* Counts times price differences. A pure function; docs/predict.md gives the rules. */

enum basis {
	BASIS_ROW,
	BASIS_NOISY, /* its row's change is too like that of its entries, so those count */
	BASIS_ENTRY, /* it has no row */
};

struct term {
	char *name;	 /* "read", "openat+close", "page faults" */
	const char *row; /* that gave the price, or was too noisy to */
	enum basis basis;
	double count; /* of a pair, how many pairs */
	double calls; /* how many of the program's calls it stands for */
	struct estimate each_ns;
	double hidden_ns; /* what more each could cost, within the noise of its row */
};

struct prediction {
	const struct prices *prices;
	const struct activity *activity;
	struct term *terms; /* the largest first */
	size_t nr_terms;
	double calls, entry_calls, noisy_calls;
	double cpus;		     /* over how many the extra work spreads */
	struct estimate extra_cpu_s; /* the sum of the terms */
	struct estimate extra_s;
	struct estimate ratio; /* the time under B over that under A */
	double hidden_s;
	struct words unpriced; /* "page faults", where the count or the row is missing */
	struct words rows_used;
	struct notices notices; /* its own, and those of the results and of these rows */
};

void predict(struct prediction *prediction, const struct prices *prices,
	     const struct activity *activity);
void prediction_free(struct prediction *prediction);

struct estimate term_extra_s(const struct prediction *prediction, const struct term *term);
const char *basis_name(enum basis basis);
struct estimate estimate_times(struct estimate estimate, double factor);

/* For predict(): warns where the inputs do not fit together. */
void prediction_check(struct prediction *prediction);
