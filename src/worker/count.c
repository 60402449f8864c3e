#include "worker/worker.h"

#include "util/clock.h"

#include <sched.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <syscost/fixture.h>
#include <syscost/marks.h>

/* Many operations change something and change it back, so a sample is of two. */
#define OPS 2
#define SAMPLES 9
#define DEFERRED_SAMPLES 5
/* By the guest's clock, which follows its instructions. */
#define PATIENCE_NS (20 * NS_PER_MS)
/* An RCU callback waits for a grace period to start and to end, and each takes a tick or two. */
#define DRAIN_TICKS 5
#define SPINS 1000
/* At each place. They are enough to make the tree of mappings one level deeper. */
#define CROWD 16

int64_t tick_ns(void)
{
	struct timespec tick = { 0 };

	clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
	return tick.tv_nsec;
}

void count_spin(void)
{
	for (int i = 0; i < SPINS; i++)
		__asm__ volatile(".rept 64\nnop\n.endr");
}

static void await_ticks(int ticks)
{
	for (const int64_t end_ns = now_ns() + ticks * tick_ns(); now_ns() < end_ns;) {
		sched_yield();
		count_spin();
	}
}

static int sample_operation(struct context *context, uint64_t n)
{
	TRY(context_prepare(context, n));
	MARK(MARK_BEGIN);

	const int ret = context->body->run(&context->public, n);

	MARK(MARK_END);
	TRY(context_check(context, ret));
	return context_reset(context);
}

static int sample_deferred(struct context *context, uint64_t n, bool first)
{
	TRY(context_prepare(context, n));
	if (first || context->body->prepare || context->body->reset)
		await_ticks(DRAIN_TICKS);
	MARK(MARK_BEGIN_DEFERRED);

	const int ret = context->body->run(&context->public, n);

	MARK(MARK_RETURNED);
	await_ticks(DRAIN_TICKS);
	MARK(MARK_END);
	TRY(context_check(context, ret));
	return context_reset(context);
}

void count_crowd_memory(void)
{
	/* Below the program, above its heap, and between its libraries and its stack. */
	static const uintptr_t places[] = { 0x200000, 0x100000000000, 0x7ffff9000000 };

	for (size_t i = 0; i < ARRAY_SIZE(places) * CROWD; i++)
		sys6(SYS_mmap, places[i / CROWD] + 2 * PAGE_BYTES * (i % CROWD), PAGE_BYTES,
		     PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
}

/* Those would not be crowded, since they have started already or are other programs. */
static bool involves_others(const struct context *context)
{
	const struct bench *bench = context->body;
	siginfo_t child;

	return (bench->flags & (BENCH_LONG | BENCH_REMOTE)) || bench->programs ||
	       context->programs.count ||
	       !waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT | __WALL);
}

json_t *count_operations(struct context *context, bool deferred)
{
	const struct bench *bench = context->body;
	const bool is_long = bench->flags & BENCH_LONG;
	const bool remote = bench->flags & BENCH_REMOTE;
	const uint64_t wanted = is_long || remote ? 1 : MAX(bench->min_ops, OPS);
	const uint64_t n = MIN(wanted, bench->max_ops ?: wanted);
	/* Only the last of those counts. During the first, this process is still going to sleep. */
	const uint64_t asked = remote ? 2 : n;
	const int samples = is_long ? 1 : deferred ? DEFERRED_SAMPLES : SAMPLES;
	struct sample warm_up;

	if (!deferred && !is_long && time_batch(context, n, &warm_up))
		return NULL;
	/* Within the tick in which a file was made, its times need no updating. */
	await_ticks(1);

	const int64_t end_ns = now_ns() + PATIENCE_NS;

	for (int i = 0; i < samples && (deferred || i < 3 || now_ns() < end_ns); i++)
		if (deferred ? sample_deferred(context, n, !i) : sample_operation(context, asked))
			return NULL;
	return REPLY(WIRE_COUNT, "sI sb", "ops", (json_int_t)n, "involves_others",
		     involves_others(context));
}
