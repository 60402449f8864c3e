#include "worker/count.h"

#include "util/clock.h"

#include <sched.h>
#include <sys/param.h>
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

/* Spinning makes the guest's time pass several times as fast as sleeping does. */
static void await_ticks(int ticks)
{
	struct timespec tick = { 0 };

	clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
	for (const int64_t end_ns = now_ns() + ticks * tick.tv_nsec; now_ns() < end_ns;) {
		sched_yield();
		for (int i = 0; i < SPINS; i++)
			__asm__ volatile(".rept 64\nnop\n.endr");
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
	return REPLY(WIRE_COUNT, "sI", "ops", (json_int_t)n);
}
