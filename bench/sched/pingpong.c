#include <syscost/bench.h>

#include <stddef.h>
#include <sys/resource.h>
#include <unistd.h>

#define TRIPS_TO_CONFIRM 200

static int ping[2], pong[2], partner;
static uint32_t token;
static uint64_t trips;

__attribute__((noreturn)) static void echo(void)
{
	close(ping[1]);
	while (sys3(SYS_read, ping[0], &token, sizeof(token)) == sizeof(token))
		if (sys3(SYS_write, pong[1], &token, sizeof(token)) != sizeof(token))
			_exit(1);
	_exit(0);
}

static int setup(struct bench_ctx *ctx)
{
	CHECK(sys1(SYS_pipe, ping));
	CHECK(sys1(SYS_pipe, pong));
	partner = (int)TRY(bench_fork(ctx));
	if (!partner)
		echo();
	CHECK(sys1(SYS_close, pong[1]));
	return ctx->peer_cpu < 0 ? 0 : bench_pin(ctx, partner, ctx->peer_cpu);
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	trips += n;
	while (n--) {
		uint32_t back = 0;

		token++;
		EXPECT(sys3(SYS_write, ping[1], &token, sizeof(token)), sizeof(token));
		EXPECT(sys3(SYS_read, pong[0], &back, sizeof(back)), sizeof(back));
		if (back != token)
			return bench_fail(ctx, "the wrong token came back");
	}
	return 0;
}

static double switches(const struct rusage *usage)
{
	return (double)(usage->ru_nvcsw + usage->ru_nivcsw);
}

/* The kernel counts each time that either process leaves the CPU. */
static int confirm_switches(struct bench_ctx *ctx)
{
	struct rusage before = { 0 }, after = { 0 }, theirs = { 0 };

	/* This process also sleeps between batches, so its own are counted over extra trips. */
	CHECK(sys2(SYS_getrusage, RUSAGE_SELF, &before));
	TRY(run(ctx, TRIPS_TO_CONFIRM));
	CHECK(sys2(SYS_getrusage, RUSAGE_SELF, &after));
	CHECK(sys1(SYS_close, ping[1]));
	CHECK(sys4(SYS_wait4, partner, NULL, 0, &theirs));

	const double per_trip = (switches(&after) - switches(&before)) / TRIPS_TO_CONFIRM +
				switches(&theirs) / (double)trips;

	bench_number(ctx, "switches_per_op", (double)(long)(100 * per_trip + 0.5) / 100);
	if (per_trip < 1.9 || per_trip > 2.1)
		bench_doubt_parts(ctx, "the kernel did not count two switches per trip");
	return 0;
}

BENCH(pingpong, .name = "sched/pingpong",
      .summary = "Send a token to another process and back over two pipes, on one CPU",
      .calls = "write*2 read*2", .suites = "core", .setup = setup, .run = run,
      .finish = confirm_switches, .part = "switch", .parts = 2);

BENCH(cross, .name = "sched/pingpong-cross",
      .summary = "The same round trip between two cores that share a cache, waking idle CPUs",
      .calls = "write*2 read*2", .suites = "core", .flags = BENCH_TWO_CPUS, .setup = setup,
      .run = run);
