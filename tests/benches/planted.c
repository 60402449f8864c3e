/*
 * Benchmarks whose answer is known. PLANTED_PERCENT in the environment makes each reported
 * operation hold that much more real work.
 */
#include <syscost/bench.h>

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

static int run_getpid(struct bench_ctx *ctx, uint64_t n)
{
	for (n = with_extra(n); n; n--)
		CHECK(sys0(SYS_getpid));
	return 0;
}

BENCH(planted, .name = "test/planted", .summary = "getpid, with a planted slowdown",
      .calls = "getpid", .setup = setup, .run = run_getpid);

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
