/*
 * Runs a will-it-scale case a step of its counter at a time, as a coroutine. Nothing of that enters
 * the kernel, as signals, threads or swapcontext() would.
 */
#include "util/clock.h"
#include "worker/window.h"
#include "worker/worker.h"

#include <pthread.h>
#include <sys/mman.h>

#define STACK_BYTES ((size_t)8 << 20)
#define SAVED_REGISTERS 6
/* The longest cycle in will-it-scale is over the pages of 128 MiB. */
#define FIRST_STEPS (32768 + 1024)
#define STEPS_AT_ONCE 64
/* For each task, by the guest's clock, which follows the instructions of all. */
#define FIRST_STEPS_NS (5 * NS_PER_S)

static const struct placed_row *the_row;
static const struct endless_case *the_case;

/* A partner's counter stands still, so it is never suspended. */
PER_TASK struct {
	unsigned long long count, seen;
	unsigned int task;
	bool has_returned;
	void *harness, *loop; /* their stack pointers, while the other runs */
} own;

void stepped_pass(void **from, void *to);
__asm__(".pushsection .text\n"
	".globl stepped_pass\n"
	"stepped_pass:\n"
	"push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
	"mov %rsp, (%rdi)\n"
	"mov %rsi, %rsp\n"
	"pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
	"ret\n"
	".popsection");

void own_case_block(void)
{
	if (own.count == own.seen)
		return;
	own.seen = own.count;
	stepped_pass(&own.loop, own.harness);
}

static void run_loop(void)
{
	the_case->loop(&own.count, own.task);
	own.has_returned = true;
	stepped_pass(&own.loop, own.harness);
}

static int take_steps(struct bench_ctx *ctx, uint64_t n)
{
	const uint64_t first = own.count, step = context_of(ctx)->ops_per_step;

	for (uint64_t i = 0; i < n && !own.has_returned; i++)
		stepped_pass(&own.harness, own.loop);
	if (own.has_returned)
		return bench_fail(ctx, "its testcase() returned, and should loop for ever");
	if (step && own.count - first != n * step)
		return bench_skip(ctx, "its counter does not advance in equal steps");
	return 0;
}

static void prepare_case(void)
{
	if (the_case->prepare)
		the_case->prepare(the_row->tasks.count);
}

/* As in will-it-scale, threads run in the process that prepared. */
static int share(struct bench_ctx *ctx)
{
	CHECK(endless_attach(the_row));
	if (!ctx->threaded)
		prepare_case();
	return 0;
}

/* As if run_loop() had been called, and were about to be resumed. */
static void *first_frame(void *stack)
{
	uintptr_t *top = (uintptr_t *)((char *)stack + STACK_BYTES);

	top[-2] = (uintptr_t)run_loop;
	return top - 2 - SAVED_REGISTERS;
}

/* A case's first pass over a file allocates or activates its pages, which no later one does. */
static int reach_steady_state(struct bench_ctx *ctx)
{
	const int64_t end_ns = now_ns() + ctx->copies * FIRST_STEPS_NS;
	int taken = 0;

	for (; taken < FIRST_STEPS && now_ns() < end_ns; taken += STEPS_AT_ONCE)
		TRY(take_steps(ctx, STEPS_AT_ONCE));
	if (taken < FIRST_STEPS)
		bench_warn(ctx, "its steps are so long that it was counted early, perhaps in its "
				"first pass");
	return 0;
}

/* The first step includes the case's own setting up. */
static int setup(struct bench_ctx *ctx)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	void *stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);

	if (stack == MAP_FAILED)
		return bench_fail(ctx, "there is no memory for its stack");
	if (ctx->threaded)
		pthread_once(&once, prepare_case);
	own.task = ctx->task;
	own.loop = first_frame(stack);
	TRY(take_steps(ctx, 1));

	const uint64_t first = own.count;

	TRY(take_steps(ctx, 1));
	context_of(ctx)->ops_per_step = own.count - first;
	return reach_steady_state(ctx);
}

static int finish(struct bench_ctx *ctx)
{
	if (!ctx->task && the_case->cleanup)
		the_case->cleanup();
	return 0;
}

const struct bench *stepped_bench(const struct placed_row *row)
{
	static struct bench bench = {
		.share = share, .setup = setup, .run = take_steps, .finish = finish, .threads = true
	};

	the_row = row;
	the_case = own_of(row->bench)->stepped;
	bench.name = row->bench->name;
	return &bench;
}
