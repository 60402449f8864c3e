/* As released.c, for what the headers of release dfce8ec added. Add to it, but change nothing. */
#define SYSCALL_THREADS
#include <syscost/external.h>
#include <syscost/marks.h>
#include <syscost/syscall.h>

/* A program that was built earlier has these numbers in its code. */
_Static_assert(MARK_BASE + MARK_OPERATION == 0x5c057000 && MARK_DONE == 1, "the marks have moved");

PER_TASK uint64_t turns;
static void *shared;

static int share(struct bench_ctx *ctx)
{
	return fixture_shared_memory(ctx, sizeof(turns), &shared);
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		MARK(MARK_OPERATION);
		turns += IN_TURN(1U, 0U);
		AND_CLOSE(sys1(SYS_dup, 0));
	}
	MARK(MARK_DONE);
	return 0;
}

static int finish(struct bench_ctx *ctx)
{
	int ends[2] = { -1, -1 };

	CHECK(sys2(SYS_pipe2, ends, 0));
	bench_fact(ctx, "task", "%u %s", ctx->task, ctx->threaded ? "thread" : "process");
	bench_doubt_parts(ctx, "it has none");
	if (!shared || !turns || !*external_path() || *EXTERNAL_GUEST_MARK != '/')
		return bench_fail(ctx, "something is not as it was");
	return close_both(ctx, ends);
}

BENCH(tasks, .name = "test/released/tasks", .summary = "Every member that came with threads",
      .calls = "dup close", .flags = BENCH_ASIDE | BENCH_CONTROL, .copies = "1", .programs = "true",
      .threads = true, .share = share, .run = run, .finish = finish);
