/* Watching files. A process that has had a watch waits for a grace period when it exits. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#include <sys/inotify.h>

/* FAN_REPORT_FID, FAN_MARK_ADD and so on, which old headers lack in part. */
#define REPORT_HANDLES 0x200
#define MARK_ADD 1
#define MARK_REMOVE 2
#define ON_MODIFY 2
#define ON_OPEN 0x20

#define MAX_WATCHES 64
#define INSTANCE "room in fs.inotify.max_user_instances"

PER_TASK long fd, watch;

static int open_inotify(struct bench_ctx *ctx)
{
	TRY(fixture_file(ctx, "file", 0));
	fd = NEED(sys1(SYS_inotify_init1, IN_NONBLOCK), INSTANCE);
	return 0;
}

/* Each watch that is removed leaves an event. */
static int drain_events(struct bench_ctx *ctx)
{
	char events[MAX_WATCHES * sizeof(struct inotify_event)];
	const long ret = sys3(SYS_read, fd, events, sizeof(events));

	return ret < 0 && ret != -EAGAIN ? bench_error(ctx, "read", ret) : 0;
}

SYS_INLINE int open_fanotify(struct bench_ctx *ctx)
{
	fd = NEED(sys2(SYS_fanotify_init, REPORT_HANDLES, 0),
		  "Linux 5.13, and room in fs.fanotify.max_user_groups");
	return 0;
}

static int mark_file(struct bench_ctx *ctx)
{
	TRY(fixture_file(ctx, "file", 0));
	TRY(open_fanotify(ctx));
	return (int)NEED(sys5(SYS_fanotify_mark, fd, MARK_ADD, ON_MODIFY, AT_FDCWD, "file"),
			 "a file system that fanotify can watch");
}

SYSCALL_WITH(inotify_init, "inotify_init close", "Create an inotify instance and close it",
	     fd = NEED(sys0(SYS_inotify_init), INSTANCE);
	     CHECK(sys1(SYS_close, fd)));
SYSCALL_WITH(inotify_init1, "inotify_init1 close", "Create an inotify instance and close it",
	     fd = NEED(sys1(SYS_inotify_init1, IN_CLOEXEC), INSTANCE);
	     CHECK(sys1(SYS_close, fd)));
SYSCALL_WITH(inotify_add_watch, "inotify_add_watch inotify_rm_watch",
	     "Watch a file and remove the watch",
	     watch = CHECK(sys3(SYS_inotify_add_watch, fd, "file", IN_MODIFY));
	     CHECK(sys2(SYS_inotify_rm_watch, fd, watch)), .setup = open_inotify,
	     .reset = drain_events, .max_ops = MAX_WATCHES, .flags = BENCH_FILES | BENCH_DEFERRED);
SYSCALL_WITH(fanotify_init, "fanotify_init close", "Create a fanotify group and close it",
	     TRY(open_fanotify(ctx));
	     CHECK(sys1(SYS_close, fd)));
SYSCALL(fanotify_mark, "Add an event to a file's mark or remove it, in turn",
	CHECK(sys5(SYS_fanotify_mark, fd, IN_TURN(MARK_ADD, MARK_REMOVE), ON_OPEN, AT_FDCWD,
		   "file")),
	.setup = mark_file, .flags = BENCH_FILES, EXTRA);
