/* What to measure, on which sides, and for how long. */
#pragma once

#include "run/side.h"
#include "worker/registry.h"

/* One row of the table. */
struct task {
	const struct bench *bench;
	unsigned int copies;
	size_t twin;  /* the task that takes turns with this one in its process; itself if none */
	bool follows; /* it is such a twin, and is not visited on its own */
};

struct pace {
	size_t rounds;
	unsigned int turns;	 /* batches in a round */
	unsigned int long_turns; /* the same for deferred rows and for windows */
	int64_t batch_ns;
	int64_t deferred_ns; /* the batch of a deferred row */
};

struct plan {
	struct side *sides;
	size_t nr_sides;
	struct task *tasks;
	size_t nr_tasks;
	struct pace pace;
	uint64_t seed;
	int64_t timeout_ns;
	int64_t loop_ns; /* if set, a round's turns go on for this long */
	bool counters;
	bool latency;
};

/* Adds a task unless the plan has it, and one for its twin. */
void plan_add_task(struct plan *plan, const struct bench *bench, unsigned int copies);
/* Rows times sides beyond the baseline: what the intervals of a table have to hold for. */
size_t plan_comparisons(const struct plan *plan);
/* Chooses the pace from the tasks and the sides, before anything has been measured. */
void plan_choose_pace(struct plan *plan, bool quick);
void plan_free(struct plan *plan);
