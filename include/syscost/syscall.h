/* Shorthand for the rows syscall/NAME, most of which are a single statement in a loop. */
#pragma once

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <syscost/fixture.h>

/* Clang takes a CHECK that is passed to a macro for a value that somebody forgot to use. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wunused-value"
#endif

#define SYSCALL_ROW_(call, list, what, operation, ...)                                             \
	static int run_##call(struct bench_ctx *ctx, uint64_t n)                                   \
	{                                                                                          \
		while (n--) {                                                                      \
			operation;                                                                 \
		}                                                                                  \
		return 0;                                                                          \
	}                                                                                          \
	BENCH(call, .name = "syscall/" #call, .summary = what, .calls = (list), .run = run_##call, \
	      __VA_ARGS__)

/*
 * A file that defines SYSCALL_THREADS before it includes this header says that its rows can run as
 * threads: whatever they write is PER_TASK. In any other, a row can say .threads = true itself.
 */
#ifdef SYSCALL_THREADS
#define SYSCALL_DEFAULTS_ .threads = true,
#else
#define SYSCALL_DEFAULTS_
#endif

/* syscall/CALL, whose operation makes the calls listed. Further members of struct bench follow. */
#define SYSCALL_WITH(call, list, what, operation, ...) \
	SYSCALL_ROW_(call, list, what, operation, SYSCALL_DEFAULTS_ __VA_ARGS__)

/* The same for a call that is timed alone. */
#define SYSCALL(call, what, operation, ...) SYSCALL_WITH(call, #call, what, operation, __VA_ARGS__)

/* The same two for a row that needs the process to itself, in spite of SYSCALL_THREADS. */
#define PROCESS_SYSCALL_WITH SYSCALL_ROW_
#define PROCESS_SYSCALL(call, what, operation, ...) \
	SYSCALL_ROW_(call, #call, what, operation, __VA_ARGS__)

/* For a rarely used call that takes long to measure: keeps it out of the syscalls suite. */
#define EXTRA .suites = "extras"

/*
 * Gives a and b in turn, starting with a. Many calls take a shortcut when asked to set what is
 * already set. A row can use this only once in an operation.
 */
#define IN_TURN(a, b) (next_turn() ? (a) : (b))

SYS_INLINE bool next_turn(void)
{
	PER_TASK bool first;

	first = !first;
	return first;
}

/* Checks a call that gives a descriptor, and closes that. */
#define AND_CLOSE(call) TRY(close_result(ctx, #call, call))

SYS_INLINE int close_result(struct bench_ctx *ctx, const char *call, long fd)
{
	if (fd < 0)
		return bench_error(ctx, call, fd);
	CHECK(sys1(SYS_close, fd));
	return 0;
}

SYS_INLINE int close_both(struct bench_ctx *ctx, const int fds[2])
{
	CHECK(sys1(SYS_close, fds[0]));
	return (int)CHECK(sys1(SYS_close, fds[1]));
}

/*
 * CHECK for a call whose arguments are known to be good. A kernel too old for a flag, a policy or a
 * full quota is then something that this machine lacks.
 */
#define NEED(call, what) TRY(need(ctx, #call, call, what))

SYS_INLINE long need(struct bench_ctx *ctx, const char *call, long ret, const char *what)
{
	if (__builtin_expect(ret >= 0, 1))
		return ret;
	if (ret == -EINVAL || ret == -EACCES || ret == -ENOTTY || ret == -ENODEV ||
	    ret == -EDQUOT || ret == -EMFILE || ret == -ENOSPC || ret == -ENOMEM || ret == -EXDEV)
		return bench_skip(ctx, "needs %s (%s)", what, strerror((int)-ret));
	return bench_error(ctx, call, ret);
}
