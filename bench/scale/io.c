#include "scale.h"

/* Few enough that copying them does not hide the locks. */
#define BYTES 512

PER_TASK long fd, offset;
PER_TASK char *buffer;

static int setup(struct bench_ctx *ctx)
{
	fd = TRY(open_file(ctx));
	return fixture_buffer(ctx, PAGE_BYTES, &buffer);
}

/* Writers have a page each, so that they meet at the inode and not in the data. */
static int setup_writer(struct bench_ctx *ctx)
{
	TRY(setup(ctx));
	offset = is_shared(ctx) ? ctx->task * PAGE_BYTES : 0;
	EXPECT(sys4(SYS_pwrite64, fd, buffer, PAGE_BYTES, offset), PAGE_BYTES);
	return 0;
}

static int read_bytes(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		EXPECT(sys4(SYS_pread64, fd, buffer, BYTES, 0), BYTES);
	return 0;
}

static int write_bytes(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		EXPECT(sys4(SYS_pwrite64, fd, buffer, BYTES, offset), BYTES);
	return 0;
}

SCALE_PAIR(read, "read", "Read the first 512 cached bytes of", "a task's own file",
	   "a file that all tasks share", .calls = "pread64", IN_DIRECTORY, .arg = PAGE_BYTES,
	   .setup = setup, .run = read_bytes);
SCALE_PAIR(write, "write", "Overwrite 512 cached bytes of", "a task's own file",
	   "a task's own page in a file that all share", .calls = "pwrite64", IN_DIRECTORY,
	   .setup = setup_writer, .run = write_bytes);
