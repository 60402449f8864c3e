/* Benchmarks that show what their tasks share. */
#include <stdatomic.h>
#include <stdlib.h>
#include <syscost/fixture.h>
#include <time.h>
#include <unistd.h>

static _Atomic unsigned int *in_mapping, in_variable;

static int share(struct bench_ctx *ctx)
{
	void *memory;

	TRY(fixture_shared_memory(ctx, sizeof(*in_mapping), &memory));
	in_mapping = memory;
	TRY(fixture_file(ctx, "common", 0));
	return 0;
}

static int setup(struct bench_ctx *ctx)
{
	*in_mapping += 1 << ctx->task % 8;
	in_variable++;
	return (int)CHECK(sys2(SYS_access, "common", F_OK));
}

/* The second task takes three times as long as the others. */
static int run(struct bench_ctx *ctx, uint64_t n)
{
	const struct timespec nap = { 0, ctx->task == 1 ? 15000000 : 5000000 };

	while (n--)
		CHECK(sys2(SYS_nanosleep, &nap, NULL));
	return 0;
}

static int finish(struct bench_ctx *ctx)
{
	bench_number(ctx, "in_mapping", *in_mapping);
	bench_number(ctx, "in_variable", in_variable);
	return 0;
}

BENCH(sharing, .name = "test/tasks/sharing", .summary = "Sleeps", .calls = "nanosleep",
      .flags = BENCH_FILES, .threads = true, .share = share, .setup = setup, .run = run,
      .finish = finish);

static int run_last_fails(struct bench_ctx *ctx, uint64_t n)
{
	if (ctx->task + 1 == ctx->copies && ctx->arg)
		abort();
	return ctx->task + 1 == ctx->copies ? bench_fail(ctx, "task %u gave up", ctx->task)
					    : run(ctx, n);
}

BENCH(failing, .name = "test/tasks/failing", .summary = "The last task fails", .calls = "...",
      .threads = true, .run = run_last_fails);
BENCH(crashing, .name = "test/tasks/crashing", .summary = "The last task crashes", .calls = "...",
      .arg = 1, .threads = true, .run = run_last_fails);
