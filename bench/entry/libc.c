#include <string.h>
#include <syscost/bench.h>
#include <unistd.h>

PER_TASK long pid;

static int setup(struct bench_ctx *ctx)
{
	char libc[64] = "";

	confstr(_CS_GNU_LIBC_VERSION, libc, sizeof(libc));
	if (*libc && strverscmp(libc, "glibc 2.25") < 0)
		return bench_skip(ctx, "%s caches getpid and makes no call", libc);
	pid = CHECK(sys0(SYS_getpid));
	return 0;
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		EXPECT(getpid(), pid);
	return 0;
}

BENCH(libc, .name = "entry/getpid-libc", .summary = "getpid through the C library",
      .calls = "getpid", .flags = BENCH_CYCLES, .setup = setup, .run = run, .threads = true);
