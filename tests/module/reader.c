/* The row that runs meter.c. */
#include <fcntl.h>
#include <syscost/fixture.h>

static long fd;

static int setup(struct bench_ctx *ctx)
{
	fd = CHECK(sys2(SYS_open, "/proc/meter", O_RDONLY));
	return 0;
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	char byte;

	while (n--)
		CHECK(sys3(SYS_read, fd, &byte, 1));
	return 0;
}

BENCH(meter_read, .name = "meter/read", .summary = "Read the module's file", .calls = "read",
      .setup = setup, .run = run);
