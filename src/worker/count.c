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
#define FEWEST_SAMPLES 3
#define DEFERRED_SAMPLES 5
/* By the guest's clock, which follows its instructions. */
#define PATIENCE_NS (20 * NS_PER_MS)
/*
 * An RCU callback waits for a grace period to start and to end, and each takes a tick or two for
 * each CPU.
 */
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
	/* Before QEMU 8.1, a second CPU would not even get its ticks. */
	__asm__ volatile("pause");
}

static void await_ticks(int ticks)
{
	for (const int64_t end_ns = now_ns() + ticks * tick_ns(); now_ns() < end_ns;) {
		sched_yield();
		count_spin();
	}
}

void await_deferred_work(void)
{
	await_ticks(2 * DRAIN_TICKS);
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

static int sample_deferred(struct context *context, uint64_t n, bool first, int ticks)
{
	TRY(context_prepare(context, n));
	if (first || context->body->prepare || context->body->reset)
		await_ticks(ticks);
	MARK(MARK_BEGIN_DEFERRED);

	const int ret = context->body->run(&context->public, n);

	MARK(MARK_RETURNED);
	await_ticks(ticks);
	MARK(MARK_END);
	TRY(context_check(context, ret));
	return context_reset(context);
}

static void crowd_memory(void)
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

struct turns turns_of(const json_t *request)
{
	return (struct turns){ json_true_at(request, "deferred"), json_true_at(request, "crowded"),
			       json_true_at(request, "wide"),
			       .least_ops = (uint64_t)message_count(request, "ops", INT32_MAX) };
}

/*
 * It waits in user space, where nothing is counted. At a pause QEMU runs the other CPU, and if that
 * is idle, the no-ops make its time pass.
 */
static bool await_turn(const struct bench_ctx *ctx, const struct turns *turns)
{
	while (!turns->over && turns->taken % ctx->copies != ctx->task)
		__asm__ volatile(".rept 400\nnop\n.endr\npause");
	return !turns->over;
}

static int warm_up(struct context *context, struct turns *turns, uint64_t n)
{
	struct sample ignored;

	if (turns->crowded && !(context->public.threaded && context->public.task))
		crowd_memory();
	if (!turns->deferred && !(context->body->flags & BENCH_LONG))
		TRY(time_batch(context, n, &ignored));
	/* Within the tick in which a file was made, its times need no updating. */
	await_ticks(1);
	turns->end_ns = now_ns() + context->public.copies * PATIENCE_NS;
	return 0;
}

/* With two tasks there is one sample more, since the first has no turn before it. */
static bool has_enough(const struct context *context, const struct turns *turns,
		       unsigned int samples)
{
	const unsigned int tasks = context->public.copies, each = (samples - (tasks - 1)) / tasks;

	if (context->body->flags & BENCH_LONG)
		return each >= 1;
	if (turns->deferred)
		return samples >= DEFERRED_SAMPLES;
	return each >= SAMPLES || (each >= FEWEST_SAMPLES && now_ns() >= turns->end_ns);
}

json_t *count_operations(struct context *context, struct turns *turns)
{
	const struct bench *bench = context->body;
	const unsigned int tasks = context->public.copies;
	const bool remote = bench->flags & BENCH_REMOTE;
	const uint64_t wanted = (bench->flags & BENCH_LONG) || remote
					? 1
					: MAX(MAX(bench->min_ops, turns->least_ops), OPS);
	const uint64_t n = MIN(wanted, bench->max_ops ?: wanted);
	/* Only the last of those counts. During the first, this process is still going to sleep. */
	const uint64_t asked = remote ? 2 : n;

	for (; await_turn(&context->public, turns); turns->taken++) {
		const unsigned int round = turns->taken / tasks;

		if (!round	      ? warm_up(context, turns, n)
		    : turns->deferred ? sample_deferred(context, n, round == 1,
							(1 + turns->wide) * DRAIN_TICKS)
				      : sample_operation(context, asked))
			return NULL;
		turns->over = round && has_enough(context, turns, turns->taken + 1 - tasks);
	}
	return REPLY(WIRE_COUNT, "sI sb", "ops", (json_int_t)(n * (context->ops_per_step ?: 1)),
		     "involves_others", involves_others(context));
}
