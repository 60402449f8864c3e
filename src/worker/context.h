/* The harness's half of struct bench_ctx: what a benchmark has said, and where it runs. */
#pragma once

#include "util/notices.h"
#include "util/tasks.h"
#include "worker/counters.h"
#include "worker/device.h"

#include <syscost/bench.h>

/* Plain data, so that copies can hand it over in shared memory. */
struct outcome {
	bool skipped;
	char reason[512]; /* empty while all is well */
};

struct context {
	struct bench_ctx public; /* first, so that each can be had from the other */
	const struct bench *bench;
	const struct bench *body; /* what is timed: the benchmark, or its twin */
	struct counters counters;
	struct device_watch device;
	const char *dir; /* the absolute working directory; NULL if there is none to write in */
	char *own_dir;	 /* the same, if it was made for this task */
	struct outcome outcome;
	json_t *facts;
	struct notices notices;
	uint64_t ops_per_step; /* where the body takes steps, and not operations; else 0 */
	struct words programs; /* paths given out by bench_program() */
};

static inline struct context *context_of(struct bench_ctx *ctx)
{
	return (struct context *)ctx;
}

/* dir names the current directory. */
void context_init(struct context *context, const struct bench *bench, const char *dir,
		  struct tasks tasks);

/* The benchmark's optional steps. A negative return always leaves a reason in the outcome. */
int context_share(struct context *context);
int context_setup(struct context *context);
int context_prepare(struct context *context, uint64_t n);
int context_reset(struct context *context);
int context_finish(struct context *context);
/* Gives a reason to a step that returned ret without one. */
int context_check(struct context *context, int ret);

void context_free(struct context *context);
