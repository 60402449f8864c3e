/* File Copy measures the page cache: the output is overwritten in place and never synced. */
#include "libc.h"

#include <syscost/fixture.h>

PER_TASK char *buffer;
PER_TASK int from, to;
PER_TASK long blocks, blocks_left;

static int rewind_both(struct bench_ctx *ctx)
{
	EXPECT_LIBC(lseek(from, 0, SEEK_SET), 0);
	EXPECT_LIBC(lseek(to, 0, SEEK_SET), 0);
	blocks_left = blocks;
	return 0;
}

/* In writes of the test's own size, which decides the size of the cache's folios. */
static int create(struct bench_ctx *ctx, const char *name)
{
	const int fd = (int)TRY(fixture_file(ctx, name, 0));

	for (long i = 0; i < blocks; i++)
		EXPECT_LIBC(write(fd, buffer, (size_t)ctx->arg), ctx->arg);
	return fd;
}

static int setup(struct bench_ctx *ctx)
{
	blocks = ctx->variant * 1024 / ctx->arg;
	TRY(fixture_buffer(ctx, PAGE_BYTES, &buffer));
	from = (int)TRY(create(ctx, "from"));
	to = (int)TRY(create(ctx, "to"));
	return rewind_both(ctx);
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	const size_t bytes = (size_t)ctx->arg;

	while (n--) {
		EXPECT_LIBC(read(from, buffer, bytes), bytes);
		EXPECT_LIBC(write(to, buffer, bytes), bytes);
		if (!--blocks_left)
			TRY(rewind_both(ctx));
	}
	return 0;
}

#define COPY(id, bytes, file_kib)                                                                  \
	BENCH(id, .name = "unixbench/" #id, .copies = "1,all",                                     \
	      .summary = "Copy " #bytes " bytes between cached files of " #file_kib " KiB",        \
	      .calls = "read write lseek?", .flags = BENCH_UNPINNED | BENCH_FILES, .arg = (bytes), \
	      .variant = (file_kib), .setup = setup, .run = run, .unit = "KBps",                   \
	      .work = (bytes) / 1024.0, .threads = true)

COPY(fsbuffer, 256, 500);
COPY(fstime, 1024, 2000);
COPY(fsdisk, 4096, 8000);
