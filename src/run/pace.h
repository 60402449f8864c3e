/* How many rounds and batches a plan gets. */
#pragma once

#include "run/plan.h"

#define MAX_ROUNDS 10000

/* From the rows and sides alone. */
void plan_choose_pace(struct plan *plan, bool quick);
/* After that, either of these: so many rounds for every row, or as many as fit in a time. */
void plan_fix_rounds(struct plan *plan, size_t rounds);
void plan_set_budget(struct plan *plan, int64_t budget_ns);

/* Roughly how long the rounds of a saved row took, with all that was not timed. */
double row_took_ns(const struct row *row);
