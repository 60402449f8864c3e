#include <syscost/bench.h>

#define SIZE 512

static int fds[2];
/* Aligned, since the cost of a copy depends on where the linker happens to put its buffer. */
static _Alignas(4096) char buffer[SIZE];

static int setup(struct bench_ctx *ctx)
{
	CHECK(sys1(SYS_pipe, fds));
	return 0;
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
      .work = SIZE / 1e6);
