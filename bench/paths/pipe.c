/* Pipes that hold more than a page, and pipes that are full. */
#include "paths.h"

#include <fcntl.h>

#define BULK_BYTES 65536

PER_TASK int ends[2];
PER_TASK char *buffer;

static int make_pipe(struct bench_ctx *ctx, long bytes)
{
	TRY(fixture_pipe(ctx, ends));
	if (sys3(SYS_fcntl, ends[1], F_SETPIPE_SZ, bytes) != bytes)
		return bench_skip(ctx, "a pipe cannot have %ld bytes (fs.pipe-user-pages-soft)",
				  bytes);
	return fixture_buffer(ctx, (size_t)bytes, &buffer);
}

static int make_large_pipe(struct bench_ctx *ctx)
{
	return make_pipe(ctx, BULK_BYTES);
}

static int fill_and_empty(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		EXPECT(sys3(SYS_write, ends[1], buffer, BULK_BYTES), BULK_BYTES);
		EXPECT(sys3(SYS_read, ends[0], buffer, BULK_BYTES), BULK_BYTES);
	}
	return 0;
}

PATH(large, "pipe-large", "Write 64 KiB to a pipe and read them", .calls = "write read",
     .setup = make_large_pipe, .run = fill_and_empty, .threads = true, .unit = "MB/s",
     .work = BULK_BYTES / 1e6);

static int start_writers(struct bench_ctx *ctx)
{
	TRY(make_pipe(ctx, PAGE_BYTES));
	for (long i = 0; i < ctx->arg; i++) {
		if (TRY(bench_fork(ctx)))
			continue;
		while (sys3(SYS_write, ends[1], buffer, PAGE_BYTES) == PAGE_BYTES)
			;
		sys1(SYS_exit_group, 1);
	}
	return (int)CHECK(sys1(SYS_close, ends[1]));
}

static int make_room(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		EXPECT(sys3(SYS_read, ends[0], buffer, PAGE_BYTES), PAGE_BYTES);
	return 0;
}

#define FULL(writers) \
	.calls = "read write?", .arg = (writers), .setup = start_writers, .run = make_room

PATH(full, "pipe-full", "Read the one page of a full pipe, and so wake its writer, on one CPU",
     FULL(1));
PATH(writers, "pipe-writers",
     "Read the one page of a full pipe at which 8 writers sleep, on one CPU", FULL(8));
