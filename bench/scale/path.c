/* Names are looked up from a directory's descriptor, so that no parent is on the way. */
#include "scale.h"

#include <sys/stat.h>

PER_TASK long dir;
PER_TASK struct name own_name;

static int setup(struct bench_ctx *ctx)
{
	dir = TRY(open_directory(ctx));
	own_name = numbered_name(ctx->task);
	return 0;
}

static int open_and_close(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		const long fd = CHECK(sys3(SYS_openat, dir, FILE_NAME, O_RDONLY));

		CHECK(sys1(SYS_close, fd));
	}
	return 0;
}

static int get_status(struct bench_ctx *ctx, uint64_t n)
{
	struct stat status;

	while (n--)
		CHECK(sys4(SYS_newfstatat, dir, FILE_NAME, &status, 0));
	return 0;
}

/* Unlike openat, mknodat leaves the threads' descriptor table out of it. */
static int create_and_unlink(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		CHECK(sys4(SYS_mknodat, dir, own_name.text, S_IFREG | 0600, 0));
		CHECK(sys3(SYS_unlinkat, dir, own_name.text, 0));
	}
	return 0;
}

SCALE_PAIR(open, "open", "Open and close", "a task's own file", "a file that all tasks share",
	   .calls = "openat close", IN_DIRECTORY, .setup = setup, .run = open_and_close);
SCALE_PAIR(stat, "stat", "Get by name the status of", "a task's own file",
	   "a file that all tasks share", .calls = "newfstatat", IN_DIRECTORY, .setup = setup,
	   .run = get_status);
SCALE_PAIR(create, "create", "Create an empty file and remove it, in", "a task's own directory",
	   "a directory that all tasks share", .calls = "mknodat unlinkat",
	   .flags = BENCH_FILES | BENCH_DEFERRED, .share = share_directory, .setup = setup,
	   .run = create_and_unlink);
