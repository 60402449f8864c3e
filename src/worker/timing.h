/* The timed loop, and batches made of it. */
#pragma once

#include "worker/context.h"
#include "worker/protocol.h"

struct sample {
	double ops;
	double elapsed_ns;
	double wall_ns; /* with the untimed steps */
	double counts[NR_COUNTERS];
	int64_t start_ns, end_ns; /* of the last timed run */
};

/* Prepares and times n operations, and adds them to the sample. */
int time_run(struct context *context, uint64_t n, struct sample *sample);
/* As many runs as max_ops makes necessary, each followed by its reset. */
int time_batch(struct context *context, uint64_t n, struct sample *sample);
/* Times growing batches until one says how long an operation takes. */
int time_calibration(struct context *context, struct sample *sample);
/* Fails the benchmark, for one that does MAX_RUN_OPS in under a millisecond. */
#define MAX_RUN_OPS (UINT64_C(1) << 32)
int takes_no_time(struct context *context);
/* Waits for the work that a deferred benchmark has left for later. */
int drain(struct context *context, bool with_rcu);

/* The reply to a request for a batch. */
json_t *sample_message(const struct sample *sample, const struct counters *counters);
