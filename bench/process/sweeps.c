/*
 * fork-maps grows with the mappings to copy, and fork-memory with the page tables. Neither process
 * writes to that memory after the fork, so no page is copied.
 */
#include <syscost/fixture.h>
#include <syscost/minimal.h>

static int with_mappings(struct bench_ctx *ctx)
{
	TRY(minimal_setup(ctx));
	return minimal_ask(ctx, MINIMAL_ADD_MAPPINGS, (uint64_t)ctx->arg);
}

#define MAPPINGS(count)                                                                \
	BENCH(maps_##count, .name = "process/fork-maps/count=" #count,                 \
	      .summary = "Fork with so many one-page mappings; the child exits; wait", \
	      .calls = "fork exit_group wait4", .suites = "sweeps", .arg = (count),    \
	      MINIMAL_WITH(MINIMAL_FORK, with_mappings))

MAPPINGS(0);
MAPPINGS(100);
MAPPINGS(1000);
MAPPINGS(6000);
MAPPINGS(12000);

static int with_memory(struct bench_ctx *ctx)
{
	TRY(minimal_setup(ctx));
	return minimal_ask(ctx, MINIMAL_ADD_PAGES, (uint64_t)(ctx->arg / PAGE_BYTES));
}

#define MEMORY(bytes)                                                               \
	BENCH(memory_##bytes, .name = "process/fork-memory/size=" #bytes,           \
	      .summary = "Fork with so much written memory; the child exits; wait", \
	      .calls = "fork exit_group wait4", .suites = "sweeps", .arg = (bytes), \
	      MINIMAL_WITH(MINIMAL_FORK, with_memory))

MEMORY(4096);
MEMORY(409600);
MEMORY(4096000);
MEMORY(40960000);

#define THREADS(count)                                                                \
	BENCH(threads_##count, .name = "process/thread/count=" #count,                \
	      .summary = "Start so many threads that exit at once; wait for all",     \
	      .calls = "clone*" #count " exit*" #count " futex?", .suites = "sweeps", \
	      .arg = (count), .part = "thread", .parts = (count), MINIMAL(MINIMAL_CLONE))

THREADS(1);
THREADS(8);
THREADS(64);
