/* Files that grow and shrink, are watched, or are made up by the kernel. */
#include "paths.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/falloc.h>
#include <sys/inotify.h>

#define NAME "file"
#define PUNCHED_BYTES (16 * PAGE_BYTES)
#define WATCHED_BYTES 512
/* A few lines, which any process has. */
#define MAPS_BYTES 512

PER_TASK long fd, watcher;
PER_TASK char *buffer;

static int make_file(struct bench_ctx *ctx)
{
	fd = TRY(fixture_file(ctx, NAME, (size_t)ctx->arg));
	return fixture_buffer(ctx, PAGE_BYTES, &buffer);
}

static int open_for_appending(struct bench_ctx *ctx)
{
	TRY(make_file(ctx));
	return (int)CHECK(sys3(SYS_fcntl, fd, F_SETFL, O_APPEND));
}

static int append_and_truncate(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		EXPECT(sys3(SYS_write, fd, buffer, PAGE_BYTES), PAGE_BYTES);
		CHECK(sys2(SYS_ftruncate, fd, ctx->arg));
	}
	return 0;
}

PATH(append, "append-truncate",
     "Append 4 KiB to a file, and cut them off before they are written back",
     .calls = "write ftruncate", .flags = BENCH_FILES, .arg = PAGE_BYTES,
     .setup = open_for_appending, .run = append_and_truncate, .threads = true);

static int make_memfd(struct bench_ctx *ctx)
{
	fd = CHECK(sys2(SYS_memfd_create, NAME, 0));
	return 0;
}

static int allocate_and_punch(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		CHECK(sys4(SYS_fallocate, fd, 0, 0, PUNCHED_BYTES));
		CHECK(sys4(SYS_fallocate, fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
			   PUNCHED_BYTES));
	}
	return 0;
}

PATH(punch, "tmpfs-punch", "Allocate 16 pages of a file on tmpfs, and punch them out",
     .calls = "fallocate*2", .flags = BENCH_DEFERRED, .setup = make_memfd,
     .run = allocate_and_punch, .threads = true);

static int watch_directory(struct bench_ctx *ctx)
{
	TRY(make_file(ctx));
	watcher = sys1(SYS_inotify_init1, IN_NONBLOCK);
	if (watcher == -EMFILE)
		return bench_skip(
			ctx, "there are too few inotify instances (fs.inotify.max_user_instances)");
	if (watcher < 0)
		return bench_error(ctx, "inotify_init1", watcher);
	CHECK(sys3(SYS_inotify_add_watch, watcher, ".", IN_MODIFY));
	return 0;
}

static int write_watched(struct bench_ctx *ctx, uint64_t n)
{
	/* The name is padded to the size of an event. */
	const long event_bytes = 2 * sizeof(struct inotify_event);

	while (n--) {
		EXPECT(sys4(SYS_pwrite64, fd, buffer, WATCHED_BYTES, 0), WATCHED_BYTES);
		EXPECT(sys3(SYS_read, watcher, buffer, event_bytes), event_bytes);
	}
	return 0;
}

PATH(watched, "write-watched",
     "Overwrite 512 cached bytes in a directory that inotify watches, and read the event",
     .calls = "pwrite64 read", .flags = BENCH_FILES, .arg = PAGE_BYTES, .setup = watch_directory,
     .run = write_watched, .threads = true);

static int open_proc(struct bench_ctx *ctx)
{
	fd = sys2(SYS_open, ctx->variant ? "/proc/self/maps" : "/proc/self/status", O_RDONLY);
	return fd < 0 ? bench_skip(ctx, "needs /proc") : fixture_buffer(ctx, PAGE_BYTES, &buffer);
}

static int read_proc(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		if (!CHECK(sys4(SYS_pread64, fd, buffer, ctx->arg, 0)))
			return bench_fail(ctx, "the file is empty");
	return 0;
}

#define FROM_PROC .calls = "pread64", .setup = open_proc, .run = read_proc, .threads = true

PATH(maps, "proc-maps", "Read the first 512 bytes of /proc/self/maps, which name this program",
     .arg = MAPS_BYTES, .variant = 1, FROM_PROC);
PATH(status, "proc-status", "Read /proc/self/status", .arg = PAGE_BYTES, FROM_PROC);
