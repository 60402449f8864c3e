#include <syscost/fixture.h>

/* Each copy has its own, so that copies do not contend for one reference count. */
static int fds[2];

static int setup(struct bench_ctx *ctx)
{
	return fixture_pipe(ctx, fds);
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		const long copy = CHECK(sys1(SYS_dup, fds[0]));

		CHECK(sys1(SYS_close, copy));
		CHECK(sys0(SYS_getpid));
		CHECK(sys0(SYS_getuid));
		CHECK(sys1(SYS_umask, 022));
	}
	return 0;
}

BENCH(syscall, .name = "unixbench/syscall", .summary = "Make five cheap system calls",
      .calls = "dup close getpid getuid umask", .flags = BENCH_UNPINNED, .setup = setup, .run = run,
      .unit = "lps", .work = 1);
