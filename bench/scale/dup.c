/* The object is the descriptor table, so copies are the private form and threads the shared one. */
#include "scale.h"

PER_TASK long fd;

static int setup(struct bench_ctx *ctx)
{
	fd = CHECK(sys2(SYS_eventfd2, 0, 0));
	return 0;
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		const long duplicate = CHECK(sys1(SYS_dup, fd));

		CHECK(sys1(SYS_close, duplicate));
	}
	return 0;
}

SCALE(dup, "dup", "Duplicate a task's own descriptor and close that; threads share the table",
      .calls = "dup close", .threads = true, .setup = setup, .run = run);
