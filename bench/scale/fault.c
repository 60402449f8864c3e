/* An operation drops its pages itself, since an untimed pause would leave the others in peace. */
#include "scale.h"

#include <errno.h>
#include <sys/mman.h>

#define PAGES 256
#define BATCH_BYTES (PAGES * PAGE_BYTES)
/* What one page table maps. Each has a lock, so each task is given a table to itself. */
#define TABLE_BYTES (512 * PAGE_BYTES)
#define READ_WRITE (PROT_READ | PROT_WRITE)
#define ANONYMOUS (MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE)

static long common_mapping, common_fd;
PER_TASK volatile char *pages;

/* For TRY: a mapping that starts a page table, and has no neighbour to share one or merge with. */
static long map_apart(struct bench_ctx *ctx, long bytes, int access, int flags, long fd,
		      long offset)
{
	const long room =
		CHECK(sys6(SYS_mmap, NULL, bytes + 2 * TABLE_BYTES, PROT_NONE, ANONYMOUS, -1, 0));
	const long start = (room + TABLE_BYTES) & -TABLE_BYTES;

	CHECK(sys6(SYS_mmap, start, bytes, access, flags | MAP_FIXED, fd, offset));

	/* A kernel without huge pages does not know the advice, and does not need it. */
	const long ret = sys3(SYS_madvise, start, bytes, MADV_NOHUGEPAGE);

	return ret < 0 && ret != -EINVAL ? bench_error(ctx, "madvise", ret) : start;
}

static long map_anonymous(struct bench_ctx *ctx, unsigned int tasks)
{
	return map_apart(ctx, tasks * TABLE_BYTES, READ_WRITE, ANONYMOUS, -1, 0);
}

static int share_anonymous(struct bench_ctx *ctx)
{
	if (is_shared(ctx))
		common_mapping = TRY(map_anonymous(ctx, ctx->copies));
	return 0;
}

static int setup_anonymous(struct bench_ctx *ctx)
{
	pages = (char *)(is_shared(ctx) ? common_mapping + ctx->task * TABLE_BYTES
					: TRY(map_anonymous(ctx, 1)));
	return 0;
}

static int setup_file(struct bench_ctx *ctx)
{
	const long fd = TRY(open_file(ctx));

	pages = (char *)TRY(map_apart(ctx, BATCH_BYTES, PROT_READ, MAP_PRIVATE, fd, 0));
	return 0;
}

static int make_shmem(struct bench_ctx *ctx, unsigned int tasks)
{
	const long fd = CHECK(sys2(SYS_memfd_create, "scale", 0));

	CHECK(sys2(SYS_ftruncate, fd, tasks * BATCH_BYTES));
	return (int)fd;
}

static int share_shmem(struct bench_ctx *ctx)
{
	if (is_shared(ctx))
		common_fd = TRY(make_shmem(ctx, ctx->copies));
	return 0;
}

static int setup_shmem(struct bench_ctx *ctx)
{
	const long fd = is_shared(ctx) ? common_fd : TRY(make_shmem(ctx, 1));
	const long offset = is_shared(ctx) ? ctx->task * BATCH_BYTES : 0;

	pages = (char *)TRY(map_apart(ctx, BATCH_BYTES, READ_WRITE, MAP_SHARED, fd, offset));
	return 0;
}

static int write_and_drop(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		for (long at = 0; at < BATCH_BYTES; at += PAGE_BYTES)
			pages[at] = 1;
		CHECK(sys3(SYS_madvise, pages, BATCH_BYTES, ctx->arg));
	}
	return 0;
}

/* The kernel maps several cached pages at a fault, so a part is a page and not a fault. */
static int read_and_drop(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		for (long at = 0; at < BATCH_BYTES; at += PAGE_BYTES)
			(void)pages[at];
		CHECK(sys3(SYS_madvise, pages, BATCH_BYTES, MADV_DONTNEED));
	}
	return 0;
}

#define BY_PAGE .calls = "madvise", .part = "page", .parts = PAGES

SCALE_PAIR(anon, "fault-anon", "Fault in and free 256 anonymous pages of", "a task's own mapping",
	   "a mapping that all threads share", BY_PAGE, .arg = MADV_DONTNEED,
	   .share = share_anonymous, .setup = setup_anonymous, .run = write_and_drop);
SCALE_PAIR(file, "fault-file", "Fault in and drop the 256 cached pages of", "a task's own file",
	   "a file that all tasks share", BY_PAGE, IN_DIRECTORY, .arg = BATCH_BYTES,
	   .setup = setup_file, .run = read_and_drop);
SCALE_PAIR(shmem, "fault-shmem", "Fault in and free 256 MAP_SHARED pages of", "a task's own memfd",
	   "a memfd that all tasks share", BY_PAGE, .arg = MADV_REMOVE, .share = share_shmem,
	   .setup = setup_shmem, .run = write_and_drop);
