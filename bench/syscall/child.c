/* Reaching into another process: a sleeping child. */
#include <syscost/syscall.h>

#include <sys/ptrace.h>
#include <sys/uio.h>

#define COMPARE_MEMORY 1 /* KCMP_VM; old headers lack linux/kcmp.h */

static long self, group, child, pidfd, shared_fd;
static long words[8];
static const struct iovec range = { words, sizeof(words) };

static int start_child(struct bench_ctx *ctx)
{
	self = CHECK(sys0(SYS_getpid));
	child = TRY(fixture_idle_child(ctx));
	return 0;
}

/* Our own group will not do: in a new PID namespace it has no number. */
static int make_group(struct bench_ctx *ctx)
{
	group = TRY(fixture_idle_child(ctx));
	CHECK(sys2(SYS_setpgid, group, group));
	return start_child(ctx);
}

static int open_child(struct bench_ctx *ctx)
{
	shared_fd = CHECK(sys2(SYS_eventfd2, 0, 0));
	TRY(start_child(ctx));
	pidfd = CHECK(sys2(SYS_pidfd_open, child, 0));
	return 0;
}

static int stop_child(struct bench_ctx *ctx)
{
	TRY(start_child(ctx));
	CHECK(sys4(SYS_ptrace, PTRACE_ATTACH, child, 0, 0));
	EXPECT(sys4(SYS_wait4, child, NULL, 0, NULL), child);
	return 0;
}

SYSCALL(setpgid, "Move a child to another process group",
	CHECK(sys2(SYS_setpgid, child, IN_TURN(child, group))), .setup = make_group);
/* Either way round, since which is the lesser is random. */
SYSCALL(kcmp, "Compare the address spaces of two processes",
	const long first = IN_TURN(self, child);
	CHECK(sys5(SYS_kcmp, first, self + child - first, COMPARE_MEMORY, 0, 0)),
	.setup = start_child);
SYSCALL(process_vm_readv, "Read 64 bytes of a child's memory",
	EXPECT(sys6(SYS_process_vm_readv, child, &range, 1, &range, 1, 0), sizeof(words)),
	.setup = start_child);
SYSCALL(process_vm_writev, "Write 64 bytes of a child's memory",
	EXPECT(sys6(SYS_process_vm_writev, child, &range, 1, &range, 1, 0), sizeof(words)),
	.setup = start_child);
SYSCALL(ptrace, "Read a word of a stopped child's memory",
	CHECK(sys4(SYS_ptrace, PTRACE_PEEKDATA, child, words, words)), .setup = stop_child);
SYSCALL_WITH(pidfd_open, "pidfd_open close", "Open a descriptor for a child and close it",
	     AND_CLOSE(sys2(SYS_pidfd_open, child, 0)), .setup = start_child,
	     .flags = BENCH_DEFERRED);
SYSCALL_WITH(pidfd_getfd, "pidfd_getfd close", "Copy a child's descriptor and close the copy",
	     AND_CLOSE(sys3(SYS_pidfd_getfd, pidfd, shared_fd, 0)), .setup = open_child);
