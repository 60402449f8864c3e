#include "scale.h"

static int run(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		CHECK(sys0(SYS_sched_yield));
	return 0;
}

SCALE(yield, "sched_yield",
      "Offer the CPU to another task; only tasks on one CPU share a run queue",
      .calls = "sched_yield", .threads = true, .run = run);
