/* Benchmarks that each leak one thing, for bench-audit to catch. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ipc.h>
#include <sys/mman.h>
#include <syscost/fixture.h>
#include <time.h>

#define POOL_PAGES 4096

enum {
	DESCRIPTOR,
	MAPPING,
	MEMORY,
	TIMER,
	NAME,
	BYTES,
	ZOMBIE,
	SEMAPHORE,
	QUEUE
};

static char *pool;
static long file, made;

static int setup(struct bench_ctx *ctx)
{
	file = TRY(fixture_file(ctx, "file", 0));
	return fixture_mapping(ctx, POOL_PAGES * PAGE_BYTES, &pool);
}

static long leak(long what)
{
	struct sigevent silent = { .sigev_notify = SIGEV_NONE };
	char name[32];
	int timer;

	snprintf(name, sizeof(name), "leak-%ld-%ld", sys0(SYS_getpid), ++made);
	switch (what) {
	case DESCRIPTOR:
		return sys1(SYS_dup, file);
	case MAPPING:
		return sys6(SYS_mmap, NULL, PAGE_BYTES, PROT_READ, MAP_SHARED, file, 0);
	case MEMORY:
		return pool[made % POOL_PAGES * PAGE_BYTES] = 1;
	case TIMER:
		return sys3(SYS_timer_create, CLOCK_MONOTONIC, &silent, &timer);
	case NAME:
		return sys2(SYS_mkdir, name, 0700);
	case BYTES:
		return sys3(SYS_write, file, "x", 1);
	case ZOMBIE:
		return sys0(SYS_fork) ?: sys1(SYS_exit_group, 0);
	case SEMAPHORE:
		return sys3(SYS_semget, IPC_PRIVATE, 1, 0600);
	default:
		return sys4(SYS_mq_open, name, O_RDWR | O_CREAT, 0600, (&(long[8]){ 0, 1, 1 }));
	}
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		const long ret = CHECK(leak(ctx->variant));

		if (ctx->variant == QUEUE)
			CHECK(sys1(SYS_close, ret));
	}
	return 0;
}

/* What these leak outlives the process, so they run only where the test has said that it may. */
static int setup_if_isolated(struct bench_ctx *ctx)
{
	return getenv("AUDIT_QUEUES") ? 0 : bench_skip(ctx, "needs an IPC namespace of its own");
}

#define LEAKY(id, group, what, first)                                                \
	BENCH(id, .name = "test/" group "/" #id, .summary = "Leaks", .calls = "...", \
	      .variant = (what), .max_ops = 2, .setup = (first), .run = run)

LEAKY(descriptor, "leaks", DESCRIPTOR, setup);
LEAKY(mapping, "leaks", MAPPING, setup);
LEAKY(memory, "leaks", MEMORY, setup);
LEAKY(timer, "leaks", TIMER, setup);
LEAKY(file, "leaks", NAME, setup);
LEAKY(bytes, "leaks", BYTES, setup);
LEAKY(zombie, "leaks", ZOMBIE, setup);
LEAKY(semaphore, "ipc-leaks", SEMAPHORE, setup_if_isolated);
LEAKY(queue, "ipc-leaks", QUEUE, setup_if_isolated);
