/*
 * What a call costs the code after it. A call that empties the TLB, as under KPTI without PCID,
 * makes the next walk over a working set slower; the twin makes the same walk with no call.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <syscost/fixture.h>

#define HUGE_BYTES (2L << 20)
#define LINE_BYTES 64
#define LINES_PER_PAGE (PAGE_BYTES / LINE_BYTES)
#define MAX_STEPS 4096
#define ADVICE_COLLAPSE 25 /* Linux 6.1 */

enum {
	PAGES_4k,
	PAGES_2m
};

PER_TASK char *memory;
PER_TASK long mapped_bytes, steps;
PER_TASK void *cursor;

/* By the kernel's own account of the mapping. A guest cannot see what pages its host uses. */
static long huge_bytes(void)
{
	FILE *smaps = fopen("/proc/self/smaps", "re");
	const char *label = "AnonHugePages:";
	char line[512], *end;
	bool ours = false;
	long bytes = 0;

	if (!smaps)
		return -1;
	while (fgets(line, sizeof(line), smaps)) {
		const unsigned long start = strtoul(line, &end, 16);

		if (*end == '-')
			ours = start == (unsigned long)memory;
		else if (ours && !strncmp(line, label, strlen(label)))
			bytes = strtol(line + strlen(label), NULL, 10) * 1024;
	}
	fclose(smaps);
	return bytes;
}

/* Also run at the end, since the kernel may split a huge page at any time. */
static int confirm_pages(struct bench_ctx *ctx)
{
	if (ctx->variant == PAGES_4k || !ctx->arg)
		return 0;

	const long bytes = huge_bytes();

	if (bytes < 0)
		return bench_skip(ctx, "cannot confirm huge pages without /proc/self/smaps");
	if (bytes < mapped_bytes)
		return bench_skip(ctx,
				  "got %ld of %ld huge pages: they are switched off "
				  "(/sys/kernel/mm/transparent_hugepage) or memory is fragmented",
				  bytes / HUGE_BYTES, mapped_bytes / HUGE_BYTES);
	bench_number(ctx, "huge_pages", (double)bytes / HUGE_BYTES);
	return 0;
}

/* The advice may be refused or ignored; only confirm_pages() tells. */
static int map_huge(struct bench_ctx *ctx)
{
	mapped_bytes = (ctx->arg + HUGE_BYTES - 1) & -HUGE_BYTES;
	TRY(fixture_mapping(ctx, (size_t)(mapped_bytes + HUGE_BYTES), &memory));
	memory += -(long)memory & (HUGE_BYTES - 1);
	sys3(SYS_madvise, memory, mapped_bytes, MADV_HUGEPAGE);
	memset(memory, 'x', (size_t)mapped_bytes);
	sys3(SYS_madvise, memory, mapped_bytes, ADVICE_COLLAPSE);
	return confirm_pages(ctx);
}

/* One line of each 4 KB, at offsets that spread evenly over the sets of the caches. */
static void **link_in(long page)
{
	const long line = (page + page / LINES_PER_PAGE) % LINES_PER_PAGE;

	return (void **)(memory + page * PAGE_BYTES + line * LINE_BYTES);
}

static int setup(struct bench_ctx *ctx)
{
	const long pages = ctx->arg / PAGE_BYTES;

	if (!pages)
		return 0;
	TRY(ctx->variant == PAGES_2m ? map_huge(ctx)
				     : fixture_buffer(ctx, (size_t)ctx->arg, &memory));
	/* Modulo a power of two, this is one cycle through all pages, with no stride to predict. */
	for (long page = 0; page < pages; page++)
		*link_in(page) = link_in((page * 1664525 + 1013904223) % pages);
	cursor = link_in(0);
	steps = pages < MAX_STEPS ? pages : MAX_STEPS;
	return 0;
}

/* Each load needs the last, so refills cannot overlap. Out of line, so the twins share it. */
__attribute__((noinline)) static void walk(void)
{
	void *at = cursor;

	for (long i = 0; i < steps; i++)
		at = *(void **)at;
	cursor = at;
	KEEP(at);
}

static int run_getpid(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		CHECK(sys0(SYS_getpid));
		walk();
	}
	return 0;
}

static int run_walk(struct bench_ctx *ctx, uint64_t n)
{
	(void)ctx;
	while (n--)
		walk();
	return 0;
}

#define NAME(what, pages, bytes) "tlb/" #what "/pages=" #pages "/size=" #bytes

#define ROW(what, pages, bytes, ...)                                                          \
	BENCH(what##_##pages##_##bytes, .name = NAME(what, pages, bytes), .suites = "sweeps", \
	      .arg = (bytes), .variant = PAGES_##pages, .setup = setup, .run = run_##what,    \
	      .finish = confirm_pages, .threads = true, __VA_ARGS__)

#define TWINS(pages, bytes)                                                          \
	ROW(getpid, pages, bytes, .summary = "getpid, then touch up to 4,096 pages", \
	    .calls = "getpid", .twin = NAME(walk, pages, bytes));                    \
	ROW(walk, pages, bytes, .summary = "Touch up to 4,096 pages, with no call", .calls = "")

#define SIZE(bytes)       \
	TWINS(4k, bytes); \
	TWINS(2m, bytes)

SIZE(0);
SIZE(65536);
SIZE(262144);
SIZE(1048576);
SIZE(4194304);
SIZE(16777216);
SIZE(67108864);
