/* Counts times price differences. A pure function; docs/predict.md gives the rules. */
#pragma once

#include "analysis/predict/activity.h"
#include "analysis/predict/prices.h"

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
