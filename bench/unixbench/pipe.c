#include "libc.h"

#include <syscost/fixture.h>

static int fds[2];
static char buffer[512];

static int setup(struct bench_ctx *ctx)
{
	return fixture_pipe(ctx, fds);
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		EXPECT_LIBC(write(fds[1], buffer, sizeof(buffer)), sizeof(buffer));
		EXPECT_LIBC(read(fds[0], buffer, sizeof(buffer)), sizeof(buffer));
	}
	return 0;
}

BENCH(pipe, .name = "unixbench/pipe", .copies = "1,all",
      .summary = "Write 512 bytes to a pipe and read them back", .calls = "write read",
      .flags = BENCH_UNPINNED, .setup = setup, .run = run, .unit = "lps", .work = 1);
