/* Single operations, timed with the TSC. */
#pragma once

#include "worker/timing.h"

/* Buckets are one tick wide at first, and then 1/64 of their start at most. */
#define LATENCY_STEPS 64
#define LATENCY_BUCKETS 2560 /* up to 2^45 ticks */

size_t latency_bucket(uint64_t ticks);
uint64_t latency_bucket_start(size_t bucket);

/* Times single operations for so long. Gives the reply, or NULL and a reason in the context. */
json_t *latency_measure(struct context *context, int64_t duration_ns);

/* TSC ticks per nanosecond, against the clock that times batches. */
double tsc_ghz(void);
