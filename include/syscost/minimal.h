/*
 * fork and exec cost more the larger their caller is. Benchmarks of them therefore run in a fixed
 * program of a few pages (bench/programs/bare/minimal.c), whatever else syscost grows to hold.
 */
#pragma once

#include <syscost/bench.h>

enum minimal_op {
	MINIMAL_FORK,
	MINIMAL_EXEC,
	MINIMAL_FORK_EXEC,
	MINIMAL_VFORK,
	MINIMAL_EXECVEAT,
	/* Start arg threads that exit at once, then wait for all. */
	MINIMAL_CLONE,
	MINIMAL_CLONE3,
	/* Grow for good: by n shared mappings of a page, or by n pages of written memory. */
	MINIMAL_ADD_MAPPINGS,
	MINIMAL_ADD_PAGES,
};

#define MINIMAL_MAX_THREADS 64

/* On the program's stdin. */
struct minimal_request {
	long op;
	long arg;
	uint64_t n;
};

/* On its stdout, once all n are done or one has failed. */
struct minimal_reply {
	long error; /* 0, -errno, or the wait status of a child that did not exit cleanly */
	char call[16];
};

/* The setup and the body of a benchmark whose variant is a minimal_op. */
int minimal_setup(struct bench_ctx *ctx);
int minimal_run(struct bench_ctx *ctx, uint64_t n);
/*
 * In place of minimal_setup(): starts another program from bench/programs that answers in the same
 * way, first once unasked. argv[0] names it, and is replaced by its path.
 */
int minimal_start(struct bench_ctx *ctx, const char **argv, const char *const *envp);
/* For TRY, after minimal_setup(): any request. */
int minimal_ask(struct bench_ctx *ctx, enum minimal_op op, uint64_t n);

#define MINIMAL_WITH(op, first)                                                    \
	.variant = (op), .flags = BENCH_DEFERRED | BENCH_REMOTE, .setup = (first), \
	.run = minimal_run
#define MINIMAL(op) MINIMAL_WITH(op, minimal_setup)
