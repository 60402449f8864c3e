/* Puts workers' replies into the result. Nothing in a reply is trusted. */
#pragma once

#include "result/result.h"
#include "run/plan.h"

/* Single operations over all rounds, in TSC ticks until the end. */
struct tally {
	double *counts;
	double max_ticks, timer_ticks, tsc_ghz; /* the last two are sums over rounds */
	unsigned int rounds;
};

/* One result for each side, with the plan's rows. */
void record_start(struct document *doc, const struct plan *plan);

/* These fail if the reply makes no sense. */
int record_batch(struct row *row, struct round *round, const json_t *reply);
int record_latency(struct tally *tally, const json_t *reply);

/* Gives the round another's counters, scaled to its own number of operations. */
void record_counts(struct round *round, const struct round *counted);

void record_opening(struct row *row, const json_t *reply);
void record_closing(struct row *row, const json_t *reply);
/* Turns the tally into the row's histogram, and frees it. */
void record_tally(struct row *row, struct tally *tally);
