/*
 * Runs a will-it-scale case a step of its counter at a time, as a coroutine. Nothing of that enters
 * the kernel, as signals, threads or swapcontext() would.
 */
#include "worker/window.h"
#include "worker/worker.h"

#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

#define STACK_BYTES ((size_t)8 << 20)
#define JUMP_WORDS 5

static const struct placed_row *the_row;
static const struct endless_case *the_case;

/* A partner's counter stands still, so it is never suspended. */
PER_TASK struct {
	unsigned long long count, seen;
	unsigned int task;
	bool has_returned;
	void *harness[JUMP_WORDS], *loop[JUMP_WORDS];
} own;

/* It may not be in the function that has set the place. */
__attribute__((noinline, noreturn)) static void jump(void **to)
{
	__builtin_longjmp(to, 1);
}

__attribute__((noinline)) static void pass(void **from, void **to)
{
	if (!__builtin_setjmp(from))
		jump(to);
}

void own_case_block(void)
{
	if (own.count == own.seen)
		return;
	own.seen = own.count;
	pass(own.loop, own.harness);
}

static void run_loop(void)
{
	the_case->loop(&own.count, own.task);
	own.has_returned = true;
	jump(own.harness);
}

static int check_loop(struct bench_ctx *ctx)
{
	return own.has_returned
		       ? bench_fail(ctx, "its testcase() returned, and should loop for ever")
		       : 0;
}

static int take_steps(struct bench_ctx *ctx, uint64_t n)
{
	const uint64_t first = own.count, step = context_of(ctx)->ops_per_step;

	for (uint64_t i = 0; i < n && !own.has_returned; i++)
		pass(own.harness, own.loop);
	TRY(check_loop(ctx));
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

__attribute__((noinline)) static void start_loop(void *stack)
{
	ucontext_t start;

	getcontext(&start);
	start.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = STACK_BYTES };
	makecontext(&start, run_loop, 0);
	if (!__builtin_setjmp(own.harness))
		setcontext(&start);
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
	start_loop(stack);

	const uint64_t first = own.count;

	TRY(take_steps(ctx, 1));
	context_of(ctx)->ops_per_step = own.count - first;
	return 0;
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
