/* Whether guests came up as they were asked to. */
#pragma once

#include "run/plan.h"

/* For struct side_kind. */
void guest_review(const struct plan *plan, struct document *doc, size_t index);
