/* Benchmarks whose .calls is wrong, each in its own way, for bench-audit to catch. */
#include <pthread.h>
#include <syscost/fixture.h>

static int run_getpid(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		CHECK(sys0(SYS_getpid));
	return 0;
}

#define MISCALLED(id, ...) \
	BENCH(id, .name = "test/calls/" #id, .summary = "Has the wrong .calls", __VA_ARGS__)

MISCALLED(unlisted, .calls = "", .run = run_getpid);
MISCALLED(missing, .calls = "getpid getppid", .run = run_getpid);
MISCALLED(miscounted, .calls = "getpid*2", .run = run_getpid);
MISCALLED(single, .calls = "getpid*2", .max_ops = 1, .run = run_getpid);
MISCALLED(open_ended, .calls = "execve ...", .run = run_getpid);

static int run_job(struct bench_ctx *ctx, uint64_t n)
{
	return run_getpid(ctx, n * 100000);
}

MISCALLED(job, .calls = "getppid*100000", .flags = BENCH_LONG, .max_ops = 1, .run = run_job);

static int run_once(struct bench_ctx *ctx, uint64_t n)
{
	return run_getpid(ctx, n > 0);
}

MISCALLED(hoisted, .calls = "getpid", .run = run_once);

static int run_unchecked(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		sys1(SYS_close, ctx->arg);
	return 0;
}

MISCALLED(unchecked, .calls = "close", .arg = -1, .run = run_unchecked);

static int run_child(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		const long pid = CHECK(sys0(SYS_fork));

		if (!pid) {
			sys0(SYS_getppid);
			sys1(SYS_exit_group, 0);
		}
		EXPECT(sys4(SYS_wait4, pid, NULL, 0, NULL), pid);
	}
	return 0;
}

MISCALLED(child, .calls = "fork exit_group wait4", .run = run_child);

static int to_thread[2];

static void *listen_for_ever(void *unused)
{
	char byte;

	while (sys3(SYS_read, to_thread[0], &byte, 1) == 1)
		sys0(SYS_gettid);
	return unused;
}

static int start_thread(struct bench_ctx *ctx)
{
	pthread_t thread;

	TRY(fixture_pipe(ctx, to_thread));
	CHECK(-pthread_create(&thread, NULL, listen_for_ever, NULL));
	return 0;
}

/* The thread may do its part after this has returned. */
static int run_thread(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		EXPECT(sys3(SYS_write, to_thread[1], "x", 1), 1);
	return 0;
}

MISCALLED(thread, .calls = "write read", .setup = start_thread, .run = run_thread);

BENCH(right, .name = "test/calls-right", .summary = "Has the right .calls, with a thread's",
      .calls = "write read gettid", .setup = start_thread, .run = run_thread);
