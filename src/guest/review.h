/* Whether guests came up as they were asked to. */
#pragma once

#include "result/result.h"
#include "run/plan.h"

/* Adds warnings to the results of those sides that are guests. */
void guests_review(const struct plan *plan, struct document *doc);
