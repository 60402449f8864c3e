/* Threads that sleep on futexes, and tasks whose policy changes, all on one CPU. */
#include "paths.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

#define CONTENDERS 4
#define BUSY_THREADS 2
#define MOST_CHILDREN 16

static _Atomic unsigned int turn, load;

static void await_value(_Atomic unsigned int *word, unsigned int value)
{
	for (unsigned int now; (now = *word) != value;)
		sys6(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, now, NULL, NULL, 1U << value);
}

/* It wakes only those that wait for this value. */
static void set_value(_Atomic unsigned int *word, unsigned int value)
{
	*word = value;
	sys6(SYS_futex, word, FUTEX_WAKE_BITSET_PRIVATE, BUSY_THREADS, NULL, NULL, 1U << value);
}

static unsigned int nr_members;

__attribute__((noreturn)) static void *take_turns(void *place)
{
	for (const unsigned int own = (unsigned int)(uintptr_t)place;;) {
		await_value(&turn, own);
		set_value(&turn, (own + 1) % nr_members);
	}
}

static int start_thread(struct bench_ctx *ctx, void *(*function)(void *), uintptr_t argument)
{
	pthread_t ignored;
	const int error = pthread_create(&ignored, NULL, function, (void *)argument);

	return error ? bench_error(ctx, "clone", -error) : 0;
}

static int start_members(struct bench_ctx *ctx)
{
	nr_members = (unsigned int)ctx->arg;
	for (unsigned int i = 1; i < nr_members; i++)
		TRY(start_thread(ctx, take_turns, i));
	return 0;
}

static int go_round(struct bench_ctx *ctx, uint64_t n)
{
	(void)ctx;
	while (n--) {
		set_value(&turn, 1);
		await_value(&turn, 0);
	}
	return 0;
}

PATH(contended, "futex-contended", "Hand a futex round 4 threads that all sleep on it, on one CPU",
     .calls = "futex?!", .arg = CONTENDERS, .setup = start_members, .run = go_round,
     .part = "hand-over", .parts = CONTENDERS);

__attribute__((noreturn)) static void *keep_busy(void *unused)
{
	(void)unused;
	for (;;) {
		await_value(&load, 1);
		while (load)
			;
	}
}

static int start_load(struct bench_ctx *ctx)
{
	for (int i = 0; i < BUSY_THREADS; i++)
		TRY(start_thread(ctx, keep_busy, 0));
	return start_members(ctx);
}

/* Between runs they sleep, or they would slow the other side of a comparison. */
static int switch_load_on(struct bench_ctx *ctx, uint64_t n)
{
	(void)ctx, (void)n;
	set_value(&load, 1);
	return 0;
}

static int switch_load_off(struct bench_ctx *ctx)
{
	(void)ctx;
	load = 0;
	return 0;
}

PATH(loaded, "wake-loaded",
     "Wake a thread and be woken by it, while 2 busy threads want the same CPU; --latency gives "
     "its p99",
     .calls = "futex?!", .flags = BENCH_DEFERRED, .arg = 2, .setup = start_load,
     .prepare = switch_load_on, .run = go_round, .reset = switch_load_off, .part = "wake-up",
     .parts = 2);

static long children[MOST_CHILDREN];
static size_t nr_children, nr_changed;

/* Only root could change one back. */
static int make_children(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		children[nr_children++] = TRY(fixture_idle_child(ctx));
	return 0;
}

static int make_idle(struct bench_ctx *ctx, uint64_t n)
{
	const struct sched_param none = { 0 };

	while (n--)
		CHECK(sys3(SYS_sched_setscheduler, children[nr_changed++], SCHED_IDLE, &none));
	return 0;
}

static int end_children(struct bench_ctx *ctx)
{
	for (nr_changed = 0; nr_children; nr_children--) {
		CHECK(sys2(SYS_kill, children[nr_children - 1], SIGKILL));
		CHECK(sys4(SYS_wait4, children[nr_children - 1], NULL, 0, NULL));
	}
	return 0;
}

PATH(idle, "sched-idle", "Change a sleeping child's policy to SCHED_IDLE",
     .calls = "sched_setscheduler", .prepare = make_children, .run = make_idle,
     .reset = end_children, .max_ops = MOST_CHILDREN);
