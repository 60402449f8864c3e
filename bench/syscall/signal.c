/*
 * Signals go only to this process. A real-time signal is used because each one is queued: a second
 * ordinary signal would just be dropped.
 */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#include <signal.h>
#include <sys/resource.h>
#include <time.h>

#define SIGNAL 40
#define MASK_BYTES 8
#define MAX_QUEUED 32
#define STACK_BYTES (64 * 1024L)

/* The kernel's layout differs from the C library's. */
struct kernel_action {
	void (*handler)(int);
	unsigned long flags;
	void (*restorer)(void);
	uint64_t mask;
};

static const uint64_t only_ours = 1ULL << (SIGNAL - 1), none;
static const struct timespec no_wait;
PER_TASK long self, thread, fd;
PER_TASK uint64_t pending;
PER_TASK siginfo_t info = { .si_code = SI_QUEUE };
PER_TASK struct kernel_action action;
PER_TASK stack_t stacks[2];
PER_TASK volatile sig_atomic_t handled;

static void handle(int number)
{
	handled = number;
}

static int catch_signal(struct bench_ctx *ctx)
{
	const struct sigaction catching = { .sa_handler = handle };
	struct rlimit limit = { 0 };

	/* Past the limit, kill succeeds without queueing anything. */
	CHECK(sys2(SYS_getrlimit, RLIMIT_SIGPENDING, &limit));
	if (limit.rlim_cur < (rlim_t)MAX_QUEUED * ctx->copies)
		return bench_skip(ctx, "needs %d queued signals a copy; see 'ulimit -i'",
				  MAX_QUEUED);
	self = CHECK(sys0(SYS_getpid));
	thread = CHECK(sys0(SYS_gettid));
	if (sigaction(SIGNAL, &catching, NULL))
		return bench_error(ctx, "sigaction", -errno);
	CHECK(sys4(SYS_rt_sigaction, SIGNAL, NULL, &action, MASK_BYTES));
	return (int)CHECK(sys4(SYS_rt_sigprocmask, SIG_UNBLOCK, &only_ours, NULL, MASK_BYTES));
}

static int block_signal(struct bench_ctx *ctx)
{
	TRY(catch_signal(ctx));
	return (int)CHECK(sys4(SYS_rt_sigprocmask, SIG_BLOCK, &only_ours, NULL, MASK_BYTES));
}

static int open_self(struct bench_ctx *ctx)
{
	TRY(block_signal(ctx));
	fd = CHECK(sys2(SYS_pidfd_open, self, 0));
	return 0;
}

static int open_signalfd(struct bench_ctx *ctx)
{
	fd = CHECK(sys4(SYS_signalfd4, -1, &none, MASK_BYTES, 0));
	return 0;
}

static int make_stacks(struct bench_ctx *ctx)
{
	char *memory;

	TRY(fixture_mapping(ctx, 2 * STACK_BYTES, &memory));
	stacks[0] = (stack_t){ .ss_sp = memory, .ss_size = STACK_BYTES };
	stacks[1] = (stack_t){ .ss_sp = memory + STACK_BYTES, .ss_size = STACK_BYTES };
	return 0;
}

static int queue_signals(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		CHECK(sys3(SYS_tgkill, self, thread, SIGNAL));
	return 0;
}

static int drain_signals(struct bench_ctx *ctx)
{
	long ret;

	do
		ret = sys4(SYS_rt_sigtimedwait, &only_ours, NULL, &no_wait, MASK_BYTES);
	while (ret == SIGNAL);
	return ret == -EAGAIN ? 0 : bench_error(ctx, "rt_sigtimedwait", ret);
}

#define SENDS .reset = drain_signals, .max_ops = MAX_QUEUED
#define TAKES .setup = block_signal, .prepare = queue_signals, .max_ops = MAX_QUEUED

PROCESS_SYSCALL(kill, "Queue a blocked real-time signal for this process",
		CHECK(sys2(SYS_kill, self, SIGNAL)), .setup = block_signal, SENDS);
SYSCALL(tkill, "Queue a blocked real-time signal for this thread",
	CHECK(sys2(SYS_tkill, thread, SIGNAL)), .setup = block_signal, SENDS);
SYSCALL(tgkill, "Queue a blocked real-time signal for this thread",
	CHECK(sys3(SYS_tgkill, self, thread, SIGNAL)), .setup = block_signal, SENDS);
PROCESS_SYSCALL(rt_sigqueueinfo, "Queue a blocked signal with data for this process",
		CHECK(sys3(SYS_rt_sigqueueinfo, self, SIGNAL, &info)), .setup = block_signal,
		SENDS);
SYSCALL(rt_tgsigqueueinfo, "Queue a blocked signal with data for this thread",
	CHECK(sys4(SYS_rt_tgsigqueueinfo, self, thread, SIGNAL, &info)), .setup = block_signal,
	SENDS);
PROCESS_SYSCALL(pidfd_send_signal, "Queue a blocked real-time signal through a pidfd",
		CHECK(sys4(SYS_pidfd_send_signal, fd, SIGNAL, NULL, 0)), .setup = open_self, SENDS);

SYSCALL(rt_sigtimedwait, "Take a signal that is already pending",
	EXPECT(sys4(SYS_rt_sigtimedwait, &only_ours, &info, &no_wait, MASK_BYTES), SIGNAL), TAKES);
SYSCALL_WITH(rt_sigsuspend, "rt_sigsuspend rt_sigreturn",
	     "Let a pending signal in, and return from its handler",
	     EXPECT(sys2(SYS_rt_sigsuspend, &none, MASK_BYTES), -EINTR), TAKES);
SYSCALL_WITH(rt_sigreturn, "tgkill rt_sigreturn", "Signal this thread and return from the handler",
	     handled = 0;
	     CHECK(sys3(SYS_tgkill, self, thread, SIGNAL));
	     EXPECT(handled, SIGNAL), .setup = catch_signal);

SYSCALL(rt_sigaction, "Install a signal handler",
	CHECK(sys4(SYS_rt_sigaction, SIGNAL, &action, NULL, MASK_BYTES)), .setup = catch_signal);
SYSCALL(rt_sigprocmask, "Block or unblock a signal, in turn",
	CHECK(sys4(SYS_rt_sigprocmask, IN_TURN(SIG_BLOCK, SIG_UNBLOCK), &only_ours, NULL,
		   MASK_BYTES)));
SYSCALL(rt_sigpending, "Get the set of pending signals",
	CHECK(sys2(SYS_rt_sigpending, &pending, MASK_BYTES)));
SYSCALL(sigaltstack, "Change the signal stack",
	CHECK(sys2(SYS_sigaltstack, IN_TURN(&stacks[0], &stacks[1]), NULL)), .setup = make_stacks);
/* Linux returns the descriptor, and gVisor 0. */
SYSCALL(signalfd, "Change the mask of a signal descriptor",
	CHECK(sys3(SYS_signalfd, fd, IN_TURN(&only_ours, &none), MASK_BYTES)),
	.setup = open_signalfd);
SYSCALL_WITH(signalfd4, "signalfd4 close", "Create a signal descriptor and close it",
	     AND_CLOSE(sys4(SYS_signalfd4, -1, &only_ours, MASK_BYTES, 0)));
