/* Mappings. Each stands between guard pages, so that no row splits or merges one by accident. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#include <sys/mman.h>
#include <sys/uio.h>

#define PAGES 64
#define READ_WRITE (PROT_READ | PROT_WRITE)
#define ANONYMOUS (MAP_PRIVATE | MAP_ANONYMOUS)
#define LOCK_ON_FAULT 1 /* MLOCK_ONFAULT */
#define LOCKABLE "a page of 'ulimit -l' for each thread"

PER_TASK char *memory, *top;
PER_TASK long pidfd;
static long key, heap_end;
PER_TASK _Alignas(32) unsigned char resident[PAGES];
PER_TASK struct iovec range = { .iov_len = PAGE_BYTES };

static int make_page(struct bench_ctx *ctx)
{
	return fixture_buffer(ctx, PAGE_BYTES, &memory);
}

static int make_pages(struct bench_ctx *ctx)
{
	return fixture_buffer(ctx, PAGES * PAGE_BYTES, &memory);
}

/* Leaves one page of two mapped. */
static int make_room(struct bench_ctx *ctx)
{
	TRY(fixture_buffer(ctx, 2 * PAGE_BYTES, &memory));
	return (int)CHECK(sys2(SYS_munmap, memory + PAGE_BYTES, PAGE_BYTES));
}

static int touch_pages(struct bench_ctx *ctx, uint64_t n)
{
	(void)ctx;
	for (top = memory; n--; top += PAGE_BYTES)
		*top = 'x';
	return 0;
}

static int open_self(struct bench_ctx *ctx)
{
	const long self = CHECK(sys0(SYS_getpid));

	pidfd = CHECK(sys2(SYS_pidfd_open, self, 0));
	TRY(make_pages(ctx));
	range.iov_base = memory;
	NEED(sys5(SYS_process_madvise, pidfd, &range, 1, MADV_DONTNEED, 0),
	     "process_madvise of Linux 6.13");
	return 0;
}

/* The C library may have moved it since the last run. */
static int find_heap_end(struct bench_ctx *ctx, uint64_t n)
{
	(void)n;
	heap_end = CHECK(sys1(SYS_brk, 0));
	return 0;
}

static int try_lock(struct bench_ctx *ctx)
{
	TRY(make_page(ctx));
	NEED(sys2(SYS_mlock, memory, PAGE_BYTES), LOCKABLE);
	return (int)CHECK(sys2(SYS_munlock, memory, PAGE_BYTES));
}

static int allocate_key(struct bench_ctx *ctx)
{
	key = NEED(sys2(SYS_pkey_alloc, 0, 0), "memory protection keys");
	return make_page(ctx);
}

/* Another thread could map something into the room that these two leave. */
PROCESS_SYSCALL_WITH(mmap, "mmap munmap", "Map a read-only anonymous page and unmap it untouched",
		     EXPECT(sys6(SYS_mmap, memory + PAGE_BYTES, PAGE_BYTES, PROT_READ, ANONYMOUS,
				 -1, 0),
			    memory + PAGE_BYTES);
		     CHECK(sys2(SYS_munmap, memory + PAGE_BYTES, PAGE_BYTES)), .setup = make_room);
PROCESS_SYSCALL_WITH(mremap, "mremap*2", "Grow a mapping in place by a page and shrink it",
		     EXPECT(sys4(SYS_mremap, memory, PAGE_BYTES, 2 * PAGE_BYTES, 0), memory);
		     EXPECT(sys4(SYS_mremap, memory, 2 * PAGE_BYTES, PAGE_BYTES, 0), memory),
		     .setup = make_room);
PROCESS_SYSCALL_WITH(brk, "brk*2", "Grow the heap by a page and shrink it",
		     EXPECT(sys1(SYS_brk, heap_end + PAGE_BYTES), heap_end + PAGE_BYTES);
		     EXPECT(sys1(SYS_brk, heap_end), heap_end), .prepare = find_heap_end);
SYSCALL(mprotect, "Make a present page read-only or writable, in turn",
	CHECK(sys3(SYS_mprotect, memory, PAGE_BYTES, IN_TURN(PROT_READ, READ_WRITE))),
	.setup = make_page);
SYSCALL(mincore, "Ask which of 64 pages are resident",
	CHECK(sys3(SYS_mincore, memory, PAGES *PAGE_BYTES, resident)), .setup = make_pages);
SYSCALL(madvise, "Discard a present page",
	CHECK(sys3(SYS_madvise, top -= PAGE_BYTES, PAGE_BYTES, MADV_DONTNEED)), .setup = make_pages,
	.prepare = touch_pages, .max_ops = PAGES);
SYSCALL(process_madvise, "Discard a present page of this process",
	range.iov_base = top -= PAGE_BYTES;
	EXPECT(sys5(SYS_process_madvise, pidfd, &range, 1, MADV_DONTNEED, 0), PAGE_BYTES),
	.setup = open_self, .prepare = touch_pages, .max_ops = PAGES);

SYSCALL_WITH(mlock, "mlock munlock", "Lock a present page and unlock it",
	     NEED(sys2(SYS_mlock, memory, PAGE_BYTES), LOCKABLE);
	     CHECK(sys2(SYS_munlock, memory, PAGE_BYTES)), .setup = try_lock);
SYSCALL_WITH(mlock2, "mlock2 munlock", "Lock a present page, on fault, and unlock it",
	     NEED(sys3(SYS_mlock2, memory, PAGE_BYTES, LOCK_ON_FAULT), LOCKABLE);
	     CHECK(sys2(SYS_munlock, memory, PAGE_BYTES)), .setup = try_lock);
PROCESS_SYSCALL_WITH(mlockall, "mlockall munlockall",
		     "Lock future mappings and undo that (no page is locked)",
		     CHECK(sys1(SYS_mlockall, MCL_FUTURE));
		     CHECK(sys0(SYS_munlockall)));

/* A process has only 15 keys for all its threads. */
PROCESS_SYSCALL_WITH(pkey_alloc, "pkey_alloc pkey_free", "Allocate a protection key and free it",
		     key = CHECK(sys2(SYS_pkey_alloc, 0, 0));
		     CHECK(sys1(SYS_pkey_free, key)), .setup = allocate_key);
PROCESS_SYSCALL(pkey_mprotect, "Change the protection key of a present page",
		CHECK(sys4(SYS_pkey_mprotect, memory, PAGE_BYTES, READ_WRITE, IN_TURN(key, 0))),
		.setup = allocate_key);
