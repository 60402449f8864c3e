/* For any side that boots a kernel. */
#pragma once

#include "run/plan.h"

/* Adds a notice where the side's kernel or arguments seem to have had no effect. */
void review_arguments(const struct plan *plan, struct document *doc, size_t index);
