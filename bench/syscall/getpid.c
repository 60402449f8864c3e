#include <syscost/bench.h>

static int run(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		CHECK(sys0(SYS_getpid));
	return 0;
}

BENCH(getpid, .name = "syscall/getpid", .summary = "Enter and leave the kernel", .calls = "getpid",
      .suites = "core", .flags = BENCH_CYCLES, .run = run, .threads = true);
