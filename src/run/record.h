/* Puts workers' replies into the result. Nothing in a reply is trusted. */
#pragma once

#include "result/result.h"
#include "run/plan.h"

/* One result for each side, with the plan's rows. */
void record_start(struct document *doc, const struct plan *plan);
/* The part of that which says how the rows got their rounds. */
void record_effort(struct result *result, const struct plan *plan);

/* These fail if the reply makes no sense. */
int record_batch(struct row *row, struct round *round, const json_t *reply);
int record_latency(struct round *round, json_t *reply);

/* Gives the round another's counters, scaled to its own number of operations. */
void record_counters(struct round *round, const struct round *counted);

void record_profile(struct row *row, struct round *round, const json_t *reply);
void record_opening(struct row *row, const json_t *reply);
/* round is NULL if the worker's times are not kept. */
void record_closing(struct row *row, struct round *round, const json_t *reply);
/* After the last round: makes the row's histogram from the rounds', and points theirs into it. */
void record_histogram(struct row *row);
/* A benchmark that has worked before was not missing from the machine, and so has failed. */
void record_refusal(struct row *row, const json_t *reply, bool worked);
