/* The timed loop, and batches made of it. */
#pragma once

#include "worker/context.h"
#include "worker/counters.h"

/* A benchmark that has been set up, with the body to time: its own or its twin's. */
struct subject {
	struct context context;
	const struct bench *body;
	struct counters counters;
};

struct sample {
	double ops;
	double elapsed_ns;
	double wall_ns; /* with the untimed steps */
	double counts[NR_COUNTERS];
	int64_t start_ns, end_ns; /* of the last timed run */
};

/* Prepares and times n operations, and adds them to the sample. */
int time_run(struct subject *subject, uint64_t n, struct sample *sample);
/* As many runs as max_ops makes necessary, each followed by its reset. */
int time_batch(struct subject *subject, uint64_t n, struct sample *sample);
/* Times growing batches until one says how long an operation takes. */
int time_calibration(struct subject *subject, struct sample *sample);
/* Fails the benchmark, for one that does MAX_RUN_OPS in under a millisecond. */
#define MAX_RUN_OPS (UINT64_C(1) << 32)
int takes_no_time(struct subject *subject);
/* Waits for the work that a deferred benchmark has left for later. */
int drain(struct subject *subject, bool with_rcu);

/* The reply to a request for a batch. */
json_t *sample_message(const struct sample *sample, const struct counters *counters);
