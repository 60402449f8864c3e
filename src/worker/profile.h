/* Samples of a row's CPUs during its timed runs. The agent gives the addresses their names. */
#pragma once

#include "worker/row.h"

#define PROFILE_IDLE "[idle]"
#define PROFILE_USER "[user space]"
/* A timer cannot interrupt then, and its sample lands on whatever comes next. */
#define PROFILE_MASKED(until) "[interrupts off, until " until "]"

/* The reply to a request for a profile. NULL if the benchmark failed. */
json_t *profile_take(const struct placed_row *row, struct context *context, const json_t *request);
