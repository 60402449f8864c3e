#include <syscost/bench.h>

#define STEPS 64

/* One chain of dependent steps in registers: no memory, no indirect branch, no kernel. */
static int run(struct bench_ctx *ctx, uint64_t n)
{
	uint64_t x = n | 1;

	while (n--) {
#pragma GCC unroll 64
		for (int i = 0; i < STEPS; i++)
			x = (x ^ x >> 29) * 0x9e3779b97f4a7c15;
	}
	/* Each step is a bijection that keeps 0 at 0, so nothing else can reach it. */
	return x ? 0 : bench_fail(ctx, "the arithmetic went wrong");
}

BENCH(integer, .name = "control/integer",
      .summary = "64 dependent shift, xor and multiply steps, with no kernel entry", .calls = "",
      .flags = BENCH_CONTROL, .suites = "core", .run = run, .threads = true);
