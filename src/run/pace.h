/* How many rounds and batches a plan gets. */
#pragma once

#include "run/plan.h"

/* From the rows and sides alone: a number chosen after looking would void the intervals. */
void plan_choose_pace(struct plan *plan, bool quick);
