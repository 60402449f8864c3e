#include "worker/audit/subject.h"

#include "util/cpus.h"
#include "worker/own.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

/* Not a system call, so that it stays out of the count. */
static void breakpoint(void)
{
	__asm__ volatile("int3" : : : "memory");
}

static int run_batch(struct context *context, uint64_t n)
{
	TRY(context_prepare(context, n));
	breakpoint();

	const int ret = context->bench->run(&context->public, n);

	breakpoint();
	TRY(context_check(context, ret));
	return context_reset(context);
}

/* Pins as a worker does. Gives another CPU, or -1. */
static int take_cpu(const struct bench *bench)
{
	const int cpu = sched_getcpu();
	struct cpus others = { 0 };

	cpus_allowed(&others);
	cpus_remove(&others, cpu);
	if (!(bench->flags & BENCH_UNPINNED))
		cpus_pin(0, cpu);
	return cpus_next(&others, 0);
}

static int run(struct context *context, const struct bench *bench, const char *dir,
	       const struct orders *orders)
{
	const int peer_cpu = take_cpu(bench);

	if (bench->flags & BENCH_TWO_CPUS && peer_cpu < 0)
		return bench_skip(&context->public, "needs two CPUs");
	context_init(context, bench, dir, as_copies(1));
	context->public.peer_cpu = peer_cpu;
	TRY(context_share(context));
	TRY(context_setup(context));
	for (breakpoint(); orders->ops; breakpoint())
		TRY(run_batch(context, orders->ops));
	return context_finish(context);
}

void subject_main(const struct bench *bench, const char *dir, struct orders *orders)
{
	const int null = open("/dev/null", O_RDWR | O_CLOEXEC);
	static struct context context;

	if (null < 0 || chdir(dir))
		_exit(1);
	for (int number = 1; number < NSIG; number++)
		signal(number, SIG_DFL);
	for (int fd = 0; fd <= (own_of(bench) ? STDOUT_FILENO : STDERR_FILENO); fd++)
		dup2(null, fd);
	close(null);
	run(&context, bench, dir, orders);
	orders->outcome = context.outcome;
	orders->finished = true;
	_exit(0);
}
