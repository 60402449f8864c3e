/* The row that one worker has been started for, with the CPUs and the directory that it got. */
#pragma once

#include "util/tasks.h"
#include "worker/own.h"
#include "worker/placement.h"
#include "worker/timing.h"

#define MAX_COPIES 8192

struct placed_row {
	const struct bench *bench;
	struct tasks tasks;
	struct seat *seats;  /* one for each copy */
	struct cpus allowed; /* where unpinned benchmarks may run */
	char *dir;	     /* NULL if there is none to write in */
	size_t nr_counters;
	bool window;
	bool counting; /* several tasks then take turns, and need the window only to start */
};

/* Copies and unpinned rows are timed through a shared window, not in batches. */
static inline bool needs_window(const struct bench *bench, struct tasks tasks)
{
	return tasks.count > 1 || (bench->flags & (BENCH_UNPINNED | BENCH_ENDLESS));
}

/* Whether untimed steps have to come between runs even inside a window. */
static inline bool pauses_in_window(const struct bench *bench)
{
	return bench->prepare || (bench->reset && bench->max_ops);
}

json_t *placed_row_to_json(const struct placed_row *row);
int placed_row_from_json(struct placed_row *row, const json_t *message, struct error *err);
/* All that it runs on. */
struct cpus placed_row_cpus(const struct placed_row *row);
void placed_row_free(struct placed_row *row);

/* Runs the step that comes once for all tasks. The context is only for its outcome and notices. */
int placed_row_share(const struct placed_row *row, struct context *context);
/* Moves this thread to the task's seat and into a directory of its own, and runs the setup. */
int placed_row_start(const struct placed_row *row, unsigned int task, struct context *context);
/* The benchmark, or its twin. */
const struct bench *placed_row_body(const struct placed_row *row, bool twin);
/* Runs the benchmark's last checks. Gives its facts and notices, or NULL if they failed. */
json_t *placed_row_finish(struct context *context);
