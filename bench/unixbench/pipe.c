#include "libc.h"

#include <syscost/fixture.h>

#define SIZE 512

PER_TASK int fds[2];
PER_TASK char *buffer;

static int setup(struct bench_ctx *ctx)
{
	TRY(fixture_buffer(ctx, SIZE, &buffer));
	return fixture_pipe(ctx, fds);
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		EXPECT_LIBC(write(fds[1], buffer, SIZE), SIZE);
		EXPECT_LIBC(read(fds[0], buffer, SIZE), SIZE);
	}
	return 0;
}

BENCH(pipe, .name = "unixbench/pipe", .copies = "1,all",
      .summary = "Write 512 bytes to a pipe and read them back", .calls = "write read",
      .flags = BENCH_UNPINNED, .setup = setup, .run = run, .unit = "lps", .work = 1,
      .threads = true);
