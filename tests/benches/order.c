/*
 * Benchmarks that append a line to the file ORDER_LOG when they are set up and each time they run:
 * the event, ORDER_SIDE, the row's letter, and the pids of the worker and its parent.
 */
#include <syscost/bench.h>

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *side;
static int log_fd;

static int note(struct bench_ctx *ctx, const char *event)
{
	if (dprintf(log_fd, "%s %s %c %d %d\n", event, side, (int)ctx->variant, getpid(),
		    getppid()) < 0)
		return bench_fail(ctx, "cannot write to ORDER_LOG");
	return 0;
}

static int setup(struct bench_ctx *ctx)
{
	const char *path = getenv("ORDER_LOG");

	side = getenv("ORDER_SIDE");
	if (!path || !side)
		return bench_skip(ctx, "needs ORDER_LOG and ORDER_SIDE");
	log_fd = (int)CHECK(sys3(SYS_open, path, O_WRONLY | O_CREAT | O_APPEND, 0600));
	return note(ctx, "setup");
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	for (; n; n--)
		KEEP(n);
	return note(ctx, "run");
}

#define ORDER(id)                                                                        \
	BENCH(id, .name = "test/order/" #id, .summary = "Logs its turn", .calls = "...", \
	      .variant = #id[0], .setup = setup, .run = run)

ORDER(x);
ORDER(y);
ORDER(z);
