/* The threads of a process are one owner to traditional record locks, so these are OFD locks. */
#include "scale.h"

PER_TASK long fd;

static int setup(struct bench_ctx *ctx)
{
	fd = TRY(open_file(ctx));
	return 0;
}

/* Each task has its own byte, so that none is refused or put to sleep. */
static int run(struct bench_ctx *ctx, uint64_t n)
{
	const struct flock lock = { .l_type = F_WRLCK, .l_start = ctx->task, .l_len = 1 };
	const struct flock unlock = { .l_type = F_UNLCK, .l_start = ctx->task, .l_len = 1 };

	while (n--) {
		CHECK(sys3(SYS_fcntl, fd, F_OFD_SETLK, &lock));
		CHECK(sys3(SYS_fcntl, fd, F_OFD_SETLK, &unlock));
	}
	return 0;
}

SCALE_PAIR(lock, "lock", "Take and release a record lock on", "a byte of a task's own file",
	   "a task's own byte in a file that all share", .calls = "fcntl*2", IN_DIRECTORY,
	   .setup = setup, .run = run);
