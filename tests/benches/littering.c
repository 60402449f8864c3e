/* Benchmarks that leave something behind where the harness does not look; see also leaky.c. */
#include <stdlib.h>
#include <syscost/fixture.h>
#include <unistd.h>

static int run(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		CHECK(sys0(SYS_getpid));
	return 0;
}

static int leave_file(struct bench_ctx *ctx)
{
	const char *path = getenv("AUDIT_LITTER");

	if (!path)
		return bench_skip(ctx, "AUDIT_LITTER names no file to leave");
	CHECK(sys2(SYS_creat, path, 0600));
	return 0;
}

BENCH(file, .name = "test/litter/file", .summary = "Leaves a file", .calls = "getpid",
      .setup = leave_file, .run = run);

/* The process ends with the test's namespace. */
static int leave_process(struct bench_ctx *ctx)
{
	int ends[2] = { 0 };
	char byte;

	if (!getenv("AUDIT_QUEUES"))
		return bench_skip(ctx, "needs a PID namespace of its own");
	TRY(fixture_pipe(ctx, ends));
	if (!CHECK(sys0(SYS_fork))) {
		setsid();
		for (int fd = 0; fd < 1024; fd++)
			close(fd);
		sleep(60);
		_exit(0);
	}
	CHECK(sys1(SYS_close, ends[1]));
	EXPECT(sys3(SYS_read, ends[0], &byte, 1), 0);
	return 0;
}

BENCH(process, .name = "test/litter/process", .summary = "Leaves a process", .calls = "getpid",
      .setup = leave_process, .run = run);
