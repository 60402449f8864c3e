#include <errno.h>
#include <signal.h>
#include <stddef.h>
#include <syscost/bench.h>

PER_TASK volatile uint64_t delivered;
PER_TASK long pid, thread;

static void count(int signal)
{
	(void)signal;
	delivered++;
}

static int setup(struct bench_ctx *ctx)
{
	const uint64_t mask = 1UL << (SIGUSR1 - 1);

	if (sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = count }, NULL))
		return bench_error(ctx, "sigaction", -errno);
	CHECK(sys4(SYS_rt_sigprocmask, SIG_UNBLOCK, &mask, NULL, sizeof(mask)));
	pid = CHECK(sys0(SYS_getpid));
	thread = CHECK(sys0(SYS_gettid));
	return 0;
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	const uint64_t due = delivered + n;

	while (n--)
		CHECK(sys3(SYS_tgkill, pid, thread, SIGUSR1));
	return delivered == due ? 0 : bench_fail(ctx, "a signal was not delivered");
}

BENCH(signal, .name = "entry/signal", .summary = "Signal this thread, run a handler and return",
      .calls = "tgkill rt_sigreturn", .flags = BENCH_CYCLES, .setup = setup, .run = run,
      .threads = true);
