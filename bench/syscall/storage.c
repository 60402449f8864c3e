/* A file's size and blocks, and getting data to the device. A flush needs something to flush. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#include <sys/mman.h>

#define WRITE_AND_WAIT (SYNC_FILE_RANGE_WRITE | SYNC_FILE_RANGE_WAIT_AFTER)

PER_TASK long fd;
PER_TASK volatile char *page;

static int make_empty(struct bench_ctx *ctx)
{
	fd = TRY(fixture_file(ctx, "file", 0));
	return 0;
}

/* Flushed once, so that no operation has to allocate the block. */
static int make_page(struct bench_ctx *ctx)
{
	fd = TRY(fixture_file(ctx, "file", PAGE_BYTES));
	return (int)CHECK(sys1(SYS_fsync, fd));
}

static int map_page(struct bench_ctx *ctx)
{
	TRY(make_page(ctx));
	page = (char *)CHECK(
		sys6(SYS_mmap, NULL, PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0));
	return 0;
}

SYS_INLINE int dirty_page(struct bench_ctx *ctx)
{
	EXPECT(sys4(SYS_pwrite64, fd, "y", 1, 0), 1);
	return 0;
}

#define FLUSHES (BENCH_FILES | BENCH_DURABLE)

SYSCALL(truncate, "Grow or shrink a file with no blocks by a page, in turn",
	CHECK(sys2(SYS_truncate, "file", IN_TURN(2, 1) * PAGE_BYTES)), .setup = make_empty,
	.flags = BENCH_FILES);
SYSCALL(ftruncate, "Grow or shrink a file with no blocks by a page, in turn",
	CHECK(sys2(SYS_ftruncate, fd, IN_TURN(2, 1) * PAGE_BYTES)), .setup = make_empty,
	.flags = BENCH_FILES);
SYSCALL_WITH(fallocate, "fallocate ftruncate", "Allocate 4 KB to a file and free them",
	     CHECK(sys4(SYS_fallocate, fd, 0, 0, PAGE_BYTES));
	     CHECK(sys2(SYS_ftruncate, fd, 0)), .setup = make_empty, .flags = BENCH_FILES);

SYSCALL_WITH(fsync, "pwrite64 fsync", "Overwrite a byte and flush the file", TRY(dirty_page(ctx));
	     CHECK(sys1(SYS_fsync, fd)), .setup = make_page, .flags = FLUSHES);
SYSCALL_WITH(fdatasync, "pwrite64 fdatasync", "Overwrite a byte and flush the file's data",
	     TRY(dirty_page(ctx));
	     CHECK(sys1(SYS_fdatasync, fd)), .setup = make_page, .flags = FLUSHES);
SYSCALL_WITH(sync_file_range, "pwrite64 sync_file_range",
	     "Overwrite a byte and wait for its page to be written", TRY(dirty_page(ctx));
	     CHECK(sys4(SYS_sync_file_range, fd, 0, PAGE_BYTES, WRITE_AND_WAIT)),
	     .setup = make_page, .flags = FLUSHES);
SYSCALL(msync, "Store to a mapped page, with its fault, and flush it", *page = 'y';
	CHECK(sys3(SYS_msync, page, PAGE_BYTES, MS_SYNC)), .setup = map_page, .flags = FLUSHES);
