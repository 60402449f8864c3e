/* A dead child has no address space left, so these need no minimal program. */
#include <stddef.h>
#include <sys/wait.h>
#include <syscost/bench.h>
#include <syscost/child.h>

#define MAX_CHILDREN 16

static long children[MAX_CHILDREN];
static size_t dead;

static int make_zombies(struct bench_ctx *ctx, uint64_t n)
{
	siginfo_t info;

	for (; dead < n; dead++) {
		const long pid = vfork_and_leave();

		if (pid < 0)
			return bench_error(ctx, "fork", pid);
		CHECK(sys5(SYS_waitid, P_PID, pid, &info, WEXITED | WNOWAIT, NULL));
		children[dead] = pid;
	}
	return 0;
}

static int run_wait4(struct bench_ctx *ctx, uint64_t n)
{
	int status;

	while (n--) {
		const long pid = children[--dead];

		EXPECT(sys4(SYS_wait4, pid, &status, 0, NULL), pid);
	}
	return 0;
}

BENCH(wait4, .name = "syscall/wait4", .summary = "Reap a child that has already exited",
      .calls = "wait4", .max_ops = MAX_CHILDREN, .prepare = make_zombies, .run = run_wait4);

static int run_waitid(struct bench_ctx *ctx, uint64_t n)
{
	siginfo_t info;

	while (n--)
		CHECK(sys5(SYS_waitid, P_PID, children[--dead], &info, WEXITED, NULL));
	return 0;
}

BENCH(waitid, .name = "syscall/waitid", .summary = "Reap a child that has already exited",
      .calls = "waitid", .max_ops = MAX_CHILDREN, .prepare = make_zombies, .run = run_waitid);
