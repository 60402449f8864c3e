/* The object is the handlers' lock, so copies are the private form and threads the shared one. */
#include "scale.h"

#include <errno.h>
#include <signal.h>

PER_TASK long process, thread;
PER_TASK volatile sig_atomic_t handled;

static void handle(int number)
{
	handled = number;
}

/* Unlike a real-time signal, SIGUSR1 is not refused when the user has too many pending. */
static int setup(struct bench_ctx *ctx)
{
	const struct sigaction catching = { .sa_handler = handle };
	const uint64_t mask = 1ULL << (SIGUSR1 - 1);

	process = CHECK(sys0(SYS_getpid));
	thread = CHECK(sys0(SYS_gettid));
	if (sigaction(SIGUSR1, &catching, NULL))
		return bench_error(ctx, "sigaction", -errno);
	return (int)CHECK(sys4(SYS_rt_sigprocmask, SIG_UNBLOCK, &mask, NULL, sizeof(mask)));
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		handled = 0;
		CHECK(sys3(SYS_tgkill, process, thread, SIGUSR1));
		EXPECT(handled, SIGUSR1);
	}
	return 0;
}

SCALE(signal, "signal",
      "Signal this thread and return from the handler; threads share the handlers",
      .calls = "tgkill rt_sigreturn", .threads = true, .setup = setup, .run = run);
