/* Mappings that are large, shared with a child, huge, moved, split or paged out. */
#include "paths.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

#define READ_WRITE (PROT_READ | PROT_WRITE)
#define ANONYMOUS (MAP_PRIVATE | MAP_ANONYMOUS)
#define HUGE_BYTES (2L << 20)
#define LARGE_BYTES (128L << 20)
#define MOST_COPIED 256
#define MOST_HUGE 4
#define MOVED_BYTES (64 * PAGE_BYTES)
/* Far from where the kernel puts mappings, so that none comes to lie in the place that is left. */
#define MOVING_PLACES 0x300000000000L
#define PAGED_OUT_BYTES (16 * PAGE_BYTES)
#define PAGEOUT 21

PER_TASK char *memory, *elsewhere;
PER_TASK long touched, child;

static int map_large(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		const long address =
			sys6(SYS_mmap, NULL, LARGE_BYTES, READ_WRITE, ANONYMOUS, -1, 0);

		if (address == -ENOMEM)
			return bench_skip(
				ctx, "128 MiB cannot be mapped (ulimit -v, vm.overcommit_memory)");
		if (address < 0)
			return bench_error(ctx, "mmap", address);
		CHECK(sys2(SYS_munmap, address, LARGE_BYTES));
	}
	return 0;
}

PATH(large, "mmap-large",
     "Map 128 MiB of private, writable memory, which is accounted for, and unmap it untouched",
     .calls = "mmap munmap", .run = map_large, .threads = true);

static int write_pages(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		*(volatile char *)(memory + ctx->arg * touched++) = 1;
	return 0;
}

static int make_pages(struct bench_ctx *ctx)
{
	return fixture_buffer(ctx, MOST_COPIED * PAGE_BYTES, &memory);
}

static int share_pages(struct bench_ctx *ctx, uint64_t n)
{
	(void)n;
	child = child ?: TRY(fixture_idle_child(ctx));
	return 0;
}

static int end_child(struct bench_ctx *ctx)
{
	if (child) {
		CHECK(sys2(SYS_kill, child, SIGKILL));
		CHECK(sys4(SYS_wait4, child, NULL, 0, NULL));
	}
	child = touched = 0;
	return 0;
}

PATH(cow, "copy-on-write", "Write to a page that a child shares, which copies it", .calls = "",
     .arg = PAGE_BYTES, .setup = make_pages, .prepare = share_pages, .run = write_pages,
     .reset = end_child, .max_ops = MOST_COPIED);

static int free_huge_pages(struct bench_ctx *ctx)
{
	CHECK(sys3(SYS_madvise, memory, MOST_HUGE * HUGE_BYTES, MADV_DONTNEED));
	touched = 0;
	return 0;
}

/* In a huge page, the second small one needs no fault of its own. */
static int check_huge(struct bench_ctx *ctx)
{
	unsigned char present = 0;

	TRY(write_pages(ctx, 1));
	CHECK(sys3(SYS_mincore, memory + HUGE_BYTES / 2, PAGE_BYTES, &present));
	return present & 1
		       ? free_huge_pages(ctx)
		       : bench_skip(ctx,
				    "got no huge pages: see /sys/kernel/mm/transparent_hugepage");
}

static int ask_for_huge_pages(struct bench_ctx *ctx)
{
	const long start = CHECK(
		sys6(SYS_mmap, NULL, (MOST_HUGE + 1) * HUGE_BYTES, READ_WRITE, ANONYMOUS, -1, 0));

	memory = (char *)((start + HUGE_BYTES - 1) & -HUGE_BYTES);
	sys3(SYS_madvise, memory, MOST_HUGE * HUGE_BYTES, MADV_HUGEPAGE);
	return check_huge(ctx);
}

PATH(huge, "fault-huge", "Fault in and clear a transparent huge page of 2 MiB", .calls = "",
     .arg = HUGE_BYTES, .setup = ask_for_huge_pages, .run = write_pages, .reset = free_huge_pages,
     .finish = check_huge, .max_ops = MOST_HUGE, .threads = true);

static int place_mapping(struct bench_ctx *ctx)
{
	memory = (char *)MOVING_PLACES + HUGE_BYTES * ctx->task;
	elsewhere = memory + 2 * MOVED_BYTES;
	EXPECT(sys6(SYS_mmap, memory, MOVED_BYTES, READ_WRITE, ANONYMOUS, -1, 0), memory);
	memset(memory, 'x', MOVED_BYTES);
	return 0;
}

static int move(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		char *const from = memory;

		EXPECT(sys5(SYS_mremap, from, MOVED_BYTES, MOVED_BYTES,
			    MREMAP_MAYMOVE | MREMAP_FIXED, elsewhere),
		       elsewhere);
		memory = elsewhere;
		elsewhere = from;
	}
	return 0;
}

PATH(move, "mremap-move", "Move a mapping of 64 present pages to another address",
     .calls = "mremap", .setup = place_mapping, .run = move, .threads = true);

static int make_three_pages(struct bench_ctx *ctx)
{
	return fixture_buffer(ctx, 3 * PAGE_BYTES, &memory);
}

static int split_and_merge(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		CHECK(sys3(SYS_mprotect, memory + PAGE_BYTES, PAGE_BYTES, PROT_READ));
		CHECK(sys3(SYS_mprotect, memory + PAGE_BYTES, PAGE_BYTES, READ_WRITE));
	}
	return 0;
}

PATH(split, "split-merge",
     "Split a mapping in three by protecting its middle page, and merge it again",
     .calls = "mprotect*2", .setup = make_three_pages, .run = split_and_merge, .threads = true);

static int read_and_page_out(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		for (long at = 0; at < PAGED_OUT_BYTES; at += PAGE_BYTES)
			(void)*(volatile char *)(memory + at);
		CHECK(sys3(SYS_madvise, memory, PAGED_OUT_BYTES, PAGEOUT));
	}
	return 0;
}

/* A hole takes no device to read, and unlike anonymous memory no swap to leave. */
static int map_hole(struct bench_ctx *ctx)
{
	const long fd = TRY(fixture_file(ctx, "hole", 0));
	unsigned char present = 0;

	CHECK(sys2(SYS_ftruncate, fd, PAGED_OUT_BYTES));
	memory = (char *)CHECK(sys6(SYS_mmap, NULL, PAGED_OUT_BYTES, PROT_READ, MAP_SHARED, fd, 0));
	CHECK(sys3(SYS_madvise, memory, PAGED_OUT_BYTES, MADV_RANDOM));
	if (sys3(SYS_madvise, memory, PAGED_OUT_BYTES, PAGEOUT) == -EINVAL)
		return bench_skip(ctx, "needs MADV_PAGEOUT of Linux 5.4");
	TRY(read_and_page_out(ctx, 1));
	CHECK(sys3(SYS_mincore, memory, PAGE_BYTES, &present));
	return present & 1
		       ? bench_skip(ctx,
				    "this file system keeps its pages; choose another with --dir")
		       : 0;
}

PATH(pageout, "pageout", "Fault in 16 pages of a file's hole, and reclaim them with MADV_PAGEOUT",
     .calls = "madvise", .flags = BENCH_FILES, .setup = map_hole, .run = read_and_page_out,
     .threads = true);
