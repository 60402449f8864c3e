/* Opening, copying, controlling and closing descriptors. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#include <sys/file.h>
#include <sys/ioctl.h>

#define MAX_OPEN 32
#define USER_FAULTS_ONLY 1

PER_TASK long fd, target;
PER_TASK int opened[MAX_OPEN], nr_opened;
PER_TASK int unread;
static const uint64_t open_how[3] = { O_RDONLY };

static int make_file(struct bench_ctx *ctx)
{
	fd = TRY(fixture_file(ctx, "file", 1));
	return 0;
}

/* The target starts as a copy, so that even the first operation replaces something. */
static int make_target(struct bench_ctx *ctx)
{
	fd = CHECK(sys2(SYS_eventfd2, 0, 0));
	target = CHECK(sys1(SYS_dup, fd));
	return 0;
}

static int make_pipe(struct bench_ctx *ctx)
{
	int fds[2];

	TRY(fixture_pipe(ctx, fds));
	fd = fds[0];
	EXPECT(sys3(SYS_write, fds[1], "x", 1), 1);
	return 0;
}

static int open_files(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		opened[nr_opened++] = (int)CHECK(sys2(SYS_open, "file", O_RDONLY));
	return 0;
}

#define ON_FILE .setup = make_file, .flags = BENCH_FILES

SYSCALL_WITH(open, "open close", "Open a file and close it",
	     AND_CLOSE(sys2(SYS_open, "file", O_RDONLY)), ON_FILE);
SYSCALL_WITH(openat, "openat close", "Open a file and close it",
	     AND_CLOSE(sys3(SYS_openat, AT_FDCWD, "file", O_RDONLY)), ON_FILE);
SYSCALL_WITH(openat2, "openat2 close", "Open a file and close it",
	     AND_CLOSE(sys4(SYS_openat2, AT_FDCWD, "file", open_how, sizeof(open_how))), ON_FILE);
SYSCALL(close, "Close the only descriptor of an open file",
	CHECK(sys1(SYS_close, opened[--nr_opened])), ON_FILE, .prepare = open_files,
	.max_ops = MAX_OPEN);
SYSCALL(close_range, "Close a range of one descriptor", const long last = opened[--nr_opened];
	CHECK(sys3(SYS_close_range, last, last, 0)), ON_FILE, .prepare = open_files,
	.max_ops = MAX_OPEN);
SYSCALL(flock, "Lock or unlock a file, in turn",
	CHECK(sys2(SYS_flock, fd, IN_TURN(LOCK_EX, LOCK_UN))), ON_FILE);

SYSCALL_WITH(dup, "dup close", "Copy a descriptor and close the copy", AND_CLOSE(sys1(SYS_dup, fd)),
	     .setup = make_target);
SYSCALL(dup2, "Copy a descriptor over another", EXPECT(sys2(SYS_dup2, fd, target), target),
	.setup = make_target);
SYSCALL(dup3, "Copy a descriptor over another",
	EXPECT(sys3(SYS_dup3, fd, target, O_CLOEXEC), target), .setup = make_target);
SYSCALL(fcntl, "Change a pipe's O_NONBLOCK flag",
	CHECK(sys3(SYS_fcntl, fd, F_SETFL, IN_TURN(O_NONBLOCK, 0))), .setup = make_pipe);
SYSCALL(ioctl, "Ask how many bytes a pipe holds", CHECK(sys3(SYS_ioctl, fd, FIONREAD, &unread)),
	.setup = make_pipe);

SYSCALL_WITH(eventfd, "eventfd close", "Create an event counter and close it",
	     AND_CLOSE(sys1(SYS_eventfd, 0)));
SYSCALL_WITH(eventfd2, "eventfd2 close", "Create an event counter and close it",
	     AND_CLOSE(sys2(SYS_eventfd2, 0, 0)));
SYSCALL_WITH(memfd_create, "memfd_create close", "Create an empty memory file and close it",
	     AND_CLOSE(sys2(SYS_memfd_create, "syscost", 0)), .flags = BENCH_DEFERRED);
SYSCALL_WITH(memfd_secret, "memfd_secret close", "Create an empty secret memory file and close it",
	     AND_CLOSE(sys1(SYS_memfd_secret, 0)), .flags = BENCH_DEFERRED, EXTRA);
SYSCALL_WITH(userfaultfd, "userfaultfd close", "Create a page fault descriptor and close it",
	     fd = NEED(sys1(SYS_userfaultfd, USER_FAULTS_ONLY), "userfaultfd of Linux 5.11");
	     CHECK(sys1(SYS_close, fd)), .flags = BENCH_DEFERRED, EXTRA);
