/* Which rows the next round visits. It reads no clock, so that it can be simulated. */
#pragma once

#include "result/result.h"
#include "run/plan.h"

struct row_effort {
	double spent_ns; /* on all sides; the caller adds to it */
	double urgency;
	size_t rounds; /* that it had when that was judged */
	bool chosen;   /* a twin is, with its row */
};

struct effort {
	const struct plan *plan;
	struct row_effort *rows; /* one for each of the plan's */
	size_t nr_open;		 /* rows that another pair would help */
	bool over, warned;
};

void effort_start(struct effort *effort, const struct plan *plan);
/*
 * Chooses by what doc holds, which has the plan's rows unless this is round 0. It passes over
 * rounds that would visit nothing. False if the timing is over.
 */
bool effort_choose(struct effort *effort, const struct document *doc, size_t *round,
		   int64_t elapsed_ns);
/* Of an adaptive plan: the time that is left unless rows settle, or 0 if that is not known yet. */
int64_t effort_left_ns(const struct effort *effort, size_t round, int64_t elapsed_ns);
void effort_free(struct effort *effort);
