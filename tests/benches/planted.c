/*
 * Benchmarks whose answer is known. PLANTED_PERCENT in the environment makes each reported
 * operation hold that much more real work.
 */
#include "worker/registry.h"

#include <stdlib.h>
#include <time.h>

static double extra_share, owed;

static int setup(struct bench_ctx *ctx)
{
	const char *percent = getenv("PLANTED_PERCENT");

	(void)ctx;
	extra_share = percent ? strtod(percent, NULL) / 100 : 0;
	return 0;
}

static uint64_t with_extra(uint64_t n)
{
	owed += extra_share * (double)n;

	const uint64_t extra = (uint64_t)owed;

	owed -= (double)extra;
	return n + extra;
}

static const struct bench *real;

static int setup_as(struct bench_ctx *ctx, const char *name)
{
	real = registry_find(name);
	ctx->arg = real->arg;
	ctx->variant = real->variant;
	TRY(setup(ctx));
	return real->setup ? real->setup(ctx) : 0;
}

static int run_real(struct bench_ctx *ctx, uint64_t n)
{
	return real->run(ctx, with_extra(n));
}

static int reset_real(struct bench_ctx *ctx)
{
	return real->reset ? real->reset(ctx) : 0;
}

#define PLANTED(id, like, how)                                                              \
	static int setup_##id(struct bench_ctx *ctx)                                        \
	{                                                                                   \
		return setup_as(ctx, like);                                                 \
	}                                                                                   \
	BENCH(id, .name = "test/planted/" #id, .summary = like ", with a planted slowdown", \
	      .calls = "...", .flags = (how), .setup = setup_##id, .run = run_real,         \
	      .reset = reset_real)

PLANTED(getpid, "syscall/getpid", 0);
PLANTED(fork, "process/fork", BENCH_DEFERRED | BENCH_REMOTE);
PLANTED(fsync, "fs/create-fsync", BENCH_DEFERRED | BENCH_FILES);

static int64_t clock_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Can take longer than it should on a busy machine, but never less. */
static int run_paced(struct bench_ctx *ctx, uint64_t n)
{
	const int64_t end_ns = clock_ns() + (int64_t)with_extra(n) * ctx->arg;

	while (clock_ns() < end_ns)
		;
	return 0;
}

static int dawdle(struct bench_ctx *ctx, uint64_t n)
{
	return run_paced(ctx, 4 * n);
}

#define PACED(id, label, ...)                                                             \
	BENCH(id, .name = "test/paced/" label, .summary = "Spins for 10 us", .calls = "", \
	      .arg = 10000, .setup = setup, __VA_ARGS__)

static int run_double(struct bench_ctx *ctx, uint64_t n)
{
	return run_paced(ctx, 2 * n);
}

PACED(plain, "plain", .run = run_paced);
PACED(unpinned, "unpinned", .run = run_paced, .flags = BENCH_UNPINNED);
PACED(prepared, "prepared", .run = run_paced, .prepare = dawdle, .max_ops = 8);
PACED(twice, "twice", .run = run_double, .twin = "test/paced/plain");
