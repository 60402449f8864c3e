#include "libc.h"

#include <syscost/fixture.h>

static int there[2], back[2];
static uint64_t turn;

/* Answers with its own count, so a message that is lost or repeated shows on both sides. */
static _Noreturn void answer(void)
{
	for (uint64_t heard = 0;; turn++)
		if (read(there[0], &heard, sizeof(heard)) != sizeof(heard) || heard != turn ||
		    write(back[1], &turn, sizeof(turn)) != sizeof(turn))
			sys1(SYS_exit_group, 1);
}

static int setup(struct bench_ctx *ctx)
{
	TRY(fixture_pipe(ctx, there));
	TRY(fixture_pipe(ctx, back));
	if (!TRY(bench_fork(ctx)))
		answer();
	CHECK(sys1(SYS_close, back[1]));
	return 0;
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	for (uint64_t heard = 0; n--; turn++) {
		EXPECT_LIBC(write(there[1], &turn, sizeof(turn)), sizeof(turn));
		EXPECT_LIBC(read(back[0], &heard, sizeof(heard)), sizeof(heard));
		if (heard != turn)
			return bench_fail(ctx, "the two processes lost step");
	}
	return 0;
}

BENCH(context1, .name = "unixbench/context1", .copies = "1,all",
      .summary = "Send 8 bytes to another process and back, unpinned", .calls = "write*2 read*2",
      .flags = BENCH_UNPINNED, .setup = setup, .run = run, .unit = "lps", .work = 1);
