/* What one worker has been started for. */
#pragma once

#include "worker/placement.h"
#include "worker/timing.h"

#define MAX_COPIES 8192

struct job {
	const struct bench *bench;
	unsigned int copies;
	struct seat *seats;  /* one for each copy */
	struct cpus allowed; /* where unpinned benchmarks may run */
	char *dir;	     /* NULL if there is none to write in */
	size_t nr_counters;
};

/* Copies and unpinned rows are timed through a shared window, not in batches. */
static inline bool needs_window(const struct bench *bench, unsigned int copies)
{
	return copies > 1 || (bench->flags & BENCH_UNPINNED);
}

/* Whether untimed steps have to come between runs even inside a window. */
static inline bool pauses_in_window(const struct bench *bench)
{
	return bench->prepare || (bench->reset && bench->max_ops);
}

json_t *job_to_json(const struct job *job);
int job_from_json(struct job *job, const json_t *message, struct error *err);
void job_free(struct job *job);

/* Moves this process to the copy's seat and into a directory of its own, and runs the setup. */
int job_start(const struct job *job, unsigned int copy, struct subject *subject);
/* The benchmark, or its twin. */
const struct bench *job_body(const struct job *job, bool twin);
/* Runs the benchmark's last checks. Gives its facts and warnings, or NULL if they failed. */
json_t *job_finish(struct subject *subject);
