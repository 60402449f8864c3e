/* Only run() is timed. Try it with 'syscost run --bench FILE.c'; syscost/bench.h has the rest. */
#include <fcntl.h>
#include <syscost/fixture.h>

static long fd;

static int setup(struct bench_ctx *ctx)
{
	fd = TRY(fixture_file(ctx, "file", PAGE_BYTES));
	return 0;
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	const struct flock lock = { .l_type = F_WRLCK }, unlock = { .l_type = F_UNLCK };

	while (n--) {
		CHECK(sys3(SYS_fcntl, fd, F_SETLK, &lock));
		CHECK(sys3(SYS_fcntl, fd, F_SETLK, &unlock));
	}
	return 0;
}

BENCH(record_lock, .name = "example/record-lock", .summary = "Take a record lock and release it",
      .calls = "fcntl*2", .flags = BENCH_FILES, .setup = setup, .run = run);
