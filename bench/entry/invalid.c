#include <errno.h>
#include <syscost/bench.h>

/* Far past the table, below the x32 bit, and not -1, which has a path of its own. */
#define NO_SUCH_CALL 100000

static int run(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		const long ret = sys0(NO_SUCH_CALL);

		if (ret != -ENOSYS)
			return bench_error(ctx, "an invalid call", ret);
	}
	return 0;
}

BENCH(invalid, .name = "entry/invalid", .summary = "Entry and exit alone: an invalid call number",
      .calls = "invalid", .flags = BENCH_CYCLES, .run = run, .threads = true);
