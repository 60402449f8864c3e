/* The object is the address space, so copies are the private form and threads the shared one. */
#include "scale.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

PER_TASK char *page;

/* Left to choose, the kernel would put the threads' pages side by side and merge them. */
static int make_hole(struct bench_ctx *ctx)
{
	TRY(fixture_mapping(ctx, PAGE_BYTES, &page));
	return (int)CHECK(sys2(SYS_munmap, page, PAGE_BYTES));
}

/* The address is only a hint: MAP_FIXED would destroy whatever else had come to lie there. */
static int map_and_unmap(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		const long address = CHECK(sys6(SYS_mmap, page, PAGE_BYTES, PROT_READ,
						MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));

		CHECK(sys2(SYS_munmap, address, PAGE_BYTES));
	}
	return 0;
}

static int make_page(struct bench_ctx *ctx)
{
	return fixture_buffer(ctx, PAGE_BYTES, &page);
}

static int protect(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		CHECK(sys3(SYS_mprotect, page, PAGE_BYTES, PROT_READ));
		CHECK(sys3(SYS_mprotect, page, PAGE_BYTES, PROT_READ | PROT_WRITE));
		/* Some kernels leave the entry read-only until now, and would not flush. */
		*(volatile char *)page = 1;
	}
	return 0;
}

/* The C library remembers the break from here on, so the timed sbrk(0) makes no call. */
static int find_break(struct bench_ctx *ctx)
{
	return (long)sbrk(0) == -1 ? bench_error(ctx, "sbrk", -errno) : 0;
}

static int move_break(struct bench_ctx *ctx, uint64_t n)
{
	/* malloc() may have moved it since the last run. */
	const long end = (long)sbrk(0);

	while (n--) {
		EXPECT(sys1(SYS_brk, end + PAGE_BYTES), end + PAGE_BYTES);
		EXPECT(sys1(SYS_brk, end), end);
	}
	return 0;
}

SCALE(mmap, "mmap", "Map a page and unmap it untouched; threads share the address space",
      .calls = "mmap munmap", .threads = true, .setup = make_hole, .run = map_and_unmap);
SCALE(mprotect, "mprotect",
      "Protect a page, unprotect it and write to it; threads share the TLB shootdowns",
      .calls = "mprotect*2", .threads = true, .setup = make_page, .run = protect);
SCALE(brk, "brk", "Grow the heap by a page and shrink it; each copy has its own", .calls = "brk*2",
      .setup = find_break, .run = move_break);
