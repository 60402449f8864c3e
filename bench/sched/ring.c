/*
 * A byte goes round a ring of pipes. All members share one CPU, so each hop needs a switch. The
 * kernel keeps the TLB entries of only a few address spaces for each CPU, so the curve for
 * processes may have a step.
 */
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <syscost/fixture.h>

#define MAX_MEMBERS 64
#define LAPS_TO_CONFIRM 50
#define STACK_BYTES (256 * 1024L)

PER_TASK struct member {
	long in, out;
} * members;

static void *pass_on(void *argument)
{
	const struct member member = *(struct member *)argument;
	char token;

	while (sys3(SYS_read, member.in, &token, 1) == 1 &&
	       sys3(SYS_write, member.out, &token, 1) == 1)
		;
	return NULL;
}

static int start_process(struct bench_ctx *ctx, struct member *member)
{
	if (!TRY(bench_fork(ctx))) {
		pass_on(member);
		sys1(SYS_exit_group, 1);
	}
	/* With the only writer in the child, its death is an end of file and not a hang. */
	CHECK(sys1(SYS_close, member->in));
	CHECK(sys1(SYS_close, member->out));
	return 0;
}

static int start_thread(struct bench_ctx *ctx, struct member *member)
{
	pthread_attr_t attributes;
	pthread_t thread;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_BYTES);

	const int error = pthread_create(&thread, &attributes, pass_on, member);

	pthread_attr_destroy(&attributes);
	return error ? bench_error(ctx, "clone", -error) : 0;
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	char token = 0;

	while (n--) {
		EXPECT(sys3(SYS_write, members[0].out, &token, 1), 1);
		EXPECT(sys3(SYS_read, members[0].in, &token, 1), 1);
	}
	return 0;
}

enum {
	BY_processes,
	BY_threads
};

/*
 * A woken member that preempted the writer would add a switch to some hops and not to others.
 * Under SCHED_BATCH, which the members inherit, it waits its turn.
 */
static int forgo_preemption(struct bench_ctx *ctx)
{
	if (CHECK(sys1(SYS_sched_getscheduler, 0)) == SCHED_OTHER)
		CHECK(sys3(SYS_sched_setscheduler, 0, SCHED_BATCH, &(struct sched_param){ 0 }));
	return 0;
}

/* All members are alike, so this one speaks for the rest. */
static int confirm_switches(struct bench_ctx *ctx)
{
	struct rusage before = { 0 }, after = { 0 };

	CHECK(sys2(SYS_getrusage, RUSAGE_THREAD, &before));
	TRY(run(ctx, LAPS_TO_CONFIRM));
	CHECK(sys2(SYS_getrusage, RUSAGE_THREAD, &after));

	const long switches = after.ru_nvcsw + after.ru_nivcsw - before.ru_nvcsw - before.ru_nivcsw;

	if (switches < LAPS_TO_CONFIRM * 8 / 10 || switches > LAPS_TO_CONFIRM * 12 / 10)
		bench_doubt_parts(
			ctx, "the kernel did not count one switch for each member of the ring");
	return 0;
}

static int setup(struct bench_ctx *ctx)
{
	char *memory;

	TRY(fixture_buffer(ctx, MAX_MEMBERS * sizeof(*members), &memory));
	members = (struct member *)memory;
	TRY(forgo_preemption(ctx));
	TRY(fixture_descriptors(ctx, 2 * MAX_MEMBERS));
	for (long i = 0; i < ctx->arg; i++) {
		int ends[2] = { 0 };

		TRY(fixture_pipe(ctx, ends));
		members[i].out = ends[1];
		members[(i + 1) % ctx->arg].in = ends[0];
		if (i)
			TRY(ctx->variant == BY_threads ? start_thread(ctx, &members[i])
						       : start_process(ctx, &members[i]));
	}
	/* After one lap everybody has started. */
	return run(ctx, 1);
}

#define ROW(kind, count)                                                                    \
	BENCH(kind##_##count, .name = "sched/ring/" #kind "=" #count,                       \
	      .summary = "One lap of a byte round " #count " " #kind " on one CPU",         \
	      .calls = "write*" #count " read*" #count, .suites = "sweeps", .arg = (count), \
	      .variant = BY_##kind, .part = "switch", .parts = (count), .setup = setup,     \
	      .run = run, .finish = confirm_switches, .threads = BY_##kind == BY_threads)

#define COUNT(count)           \
	ROW(processes, count); \
	ROW(threads, count)

COUNT(2);
COUNT(4);
COUNT(8);
COUNT(16);
COUNT(32);
COUNT(64);
