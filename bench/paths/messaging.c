/* One group of hackbench's: each sender writes to each receiver. --copies gives further groups. */
#include "paths.h"

#include <sys/socket.h>

#define MEMBERS 20
#define MESSAGE_BYTES 100

static int orders[2 * MEMBERS][2], reports[2], channels[MEMBERS][2];

static bool pass_messages(int member, uint64_t loops)
{
	char message[MESSAGE_BYTES] = { 0 };

	for (uint64_t i = 0; i < loops * MEMBERS; i++) {
		const long ret = member < MEMBERS ? sys3(SYS_write, channels[i % MEMBERS][1],
							 message, MESSAGE_BYTES)
						  : sys3(SYS_read, channels[member - MEMBERS][0],
							 message, MESSAGE_BYTES);

		if (ret != MESSAGE_BYTES)
			return false;
	}
	return true;
}

/* Each gets the number of loops, and reports whether it has done them. */
__attribute__((noreturn)) static void take_orders(int member)
{
	uint64_t loops = 0;

	while (sys3(SYS_read, orders[member][0], &loops, sizeof(loops)) == sizeof(loops)) {
		const bool done = pass_messages(member, loops);

		sys3(SYS_write, reports[1], &done, 1);
	}
	for (;;)
		sys1(SYS_exit_group, 1);
}

static int setup(struct bench_ctx *ctx)
{
	TRY(fixture_descriptors(ctx, 6 * MEMBERS + 2));
	TRY(fixture_pipe(ctx, reports));
	for (int i = 0; i < MEMBERS; i++)
		TRY(fixture_socketpair(ctx, SOCK_STREAM, channels[i]));
	for (int member = 0; member < 2 * MEMBERS; member++) {
		TRY(fixture_pipe(ctx, orders[member]));
		if (!TRY(bench_fork(ctx)))
			take_orders(member);
	}
	return 0;
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	bool done = false;

	for (int member = 2 * MEMBERS; member--;)
		EXPECT(sys3(SYS_write, orders[member][1], &n, sizeof(n)), sizeof(n));
	for (int member = 0; member < 2 * MEMBERS; member++) {
		EXPECT(sys3(SYS_read, reports[0], &done, 1), 1);
		if (!done)
			return bench_fail(ctx, "a message was cut short or refused");
	}
	return 0;
}

/* Starting and ending a run takes 160 calls, which a loop of 800 has to outweigh. */
PATH(messaging, "messaging",
     "20 processes each send 100 bytes to each of 20 others over Unix sockets, on any CPU, as in "
     "hackbench",
     .calls = "write*400 read*400", .flags = BENCH_UNPINNED | BENCH_BATCHED, .setup = setup,
     .run = run, .min_ops = 20, .part = "message", .parts = MEMBERS * MEMBERS);
