/* A read maps the shared page of zeros, so nothing is allocated or cleared. */
#include <sys/mman.h>
#include <sys/resource.h>
#include <syscost/fixture.h>

#define PAGES 4096

PER_TASK char *memory;
PER_TASK long used_pages, touched_pages;

static int setup(struct bench_ctx *ctx)
{
	return fixture_mapping(ctx, PAGES * PAGE_BYTES, &memory);
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	(void)ctx;
	while (n--)
		(void)*(volatile char *)(memory + used_pages++ * PAGE_BYTES);
	return 0;
}

static int reset(struct bench_ctx *ctx)
{
	CHECK(sys3(SYS_madvise, memory, used_pages * PAGE_BYTES, MADV_DONTNEED));
	touched_pages += used_pages;
	used_pages = 0;
	return 0;
}

static int finish(struct bench_ctx *ctx)
{
	struct rusage usage = { 0 };

	CHECK(sys2(SYS_getrusage, RUSAGE_THREAD, &usage));
	if (usage.ru_minflt < touched_pages)
		return bench_skip(ctx, "this kernel counted %ld faults for %ld pages",
				  usage.ru_minflt, touched_pages);
	return 0;
}

BENCH(fault, .name = "entry/page-fault", .summary = "A minor fault: read an untouched page",
      .calls = "", .flags = BENCH_CYCLES, .max_ops = PAGES, .setup = setup, .run = run,
      .reset = reset, .finish = finish, .threads = true);
