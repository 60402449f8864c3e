#include <syscost/fixture.h>

#define SIZE 512

PER_TASK int fds[2];
/* At the start of a page, since the cost of a copy depends on where its buffer lies. */
PER_TASK char *buffer;

static int setup(struct bench_ctx *ctx)
{
	CHECK(sys1(SYS_pipe, fds));
	return fixture_buffer(ctx, SIZE, &buffer);
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		EXPECT(sys3(SYS_write, fds[1], buffer, SIZE), SIZE);
		EXPECT(sys3(SYS_read, fds[0], buffer, SIZE), SIZE);
	}
	return 0;
}

BENCH(throughput, .name = "pipe/throughput",
      .summary = "Write 512 bytes to a pipe and read them back, in one process",
      .calls = "write read", .suites = "core", .setup = setup, .run = run, .unit = "MB/s",
      .work = SIZE / 1e6, .threads = true);
