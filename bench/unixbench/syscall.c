#include "libc.h"

#include <sys/stat.h>
#include <syscost/fixture.h>

#define MASK 022

/* Each copy has its own pipe, so that copies do not contend for one reference count. */
PER_TASK int fds[2];
PER_TASK long pid, uid;

static int setup(struct bench_ctx *ctx)
{
	pid = CHECK(sys0(SYS_getpid));
	uid = CHECK(sys0(SYS_getuid));
	umask(MASK);
	return fixture_pipe(ctx, fds);
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		const int copy = dup(fds[0]);

		if (copy < 0)
			return bench_error(ctx, "dup", -errno);
		EXPECT_LIBC(close(copy), 0);
		/* Some versions of getpid() answer from a cache. */
		EXPECT_LIBC(syscall(SYS_getpid), pid);
		EXPECT_LIBC(getuid(), uid);
		EXPECT_LIBC(umask(MASK), MASK);
	}
	return 0;
}

BENCH(syscall, .name = "unixbench/syscall", .copies = "1,all",
      .summary = "Make five cheap system calls", .calls = "dup close getpid getuid umask",
      .flags = BENCH_UNPINNED, .setup = setup, .run = run, .unit = "lps", .work = 1,
      .threads = true);
