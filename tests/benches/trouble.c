/* Benchmarks that go wrong in each way that the harness has to survive. */
#include <syscost/bench.h>

#include <fcntl.h>
#include <signal.h>
#include <sys/ipc.h>
#include <unistd.h>

static int hang(struct bench_ctx *ctx, uint64_t n)
{
	(void)n;
	CHECK(sys3(SYS_semget, TRY(bench_ipc_key(ctx)), 1, IPC_CREAT | 0600));
	CHECK(sys2(SYS_creat, "left-behind", 0600));
	TRY(bench_fork(ctx));
	for (;;)
		pause();
}

static int crash(struct bench_ctx *ctx, uint64_t n)
{
	(void)n;
	signal(SIGSEGV, SIG_DFL);
	return (int)CHECK(sys2(SYS_kill, getpid(), SIGSEGV));
}

static int fill_disk(struct bench_ctx *ctx, uint64_t n)
{
	const long fd = CHECK(sys2(SYS_open, "/dev/full", O_WRONLY));

	while (n--)
		CHECK(sys3(SYS_write, fd, "x", 1));
	return 0;
}

static int missing_call(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		CHECK(sys0(SYS_tuxcall));
	return 0;
}

static int chatter(struct bench_ctx *ctx, uint64_t n)
{
	static const char line[] = "{\"is\":\"batch\",\"ops\":1,\"elapsed_ns\":1}\n";

	while (n--)
		CHECK(sys3(SYS_write, 1, line, sizeof(line) - 1));
	return 0;
}

static int do_nothing(struct bench_ctx *ctx, uint64_t n)
{
	(void)ctx;
	(void)n;
	return 0;
}

static int reject(struct bench_ctx *ctx)
{
	return bench_fail(ctx, "the output was wrong");
}

#define TROUBLE(id, label, ...)                                                           \
	BENCH(id, .name = "test/trouble/" label, .summary = "Goes wrong", .calls = "...", \
	      __VA_ARGS__)

TROUBLE(hang, "hang", .flags = BENCH_FILES, .run = hang);
TROUBLE(crash, "crash", .run = crash);
TROUBLE(full, "full", .run = fill_disk);
TROUBLE(missing, "missing", .run = missing_call);
TROUBLE(chatter, "chatter", .run = chatter);
TROUBLE(empty, "empty", .run = do_nothing);
TROUBLE(wrong, "wrong", .run = chatter, .finish = reject);
