#include "ending.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <syscost/minimal.h>

static int requests[2], replies[2], complaints[2];

__attribute__((noreturn)) static void become(const char *const *argv, const char *const *envp)
{
	struct minimal_reply reply = { .call = "execve" };

	sys2(SYS_dup2, requests[0], 0);
	sys2(SYS_dup2, replies[1], 1);
	sys2(SYS_dup2, complaints[1], 2);
	reply.error = sys3(SYS_execve, argv[0], argv, envp);
	sys3(SYS_write, 1, &reply, sizeof(reply));
	for (;;)
		sys1(SYS_exit_group, 1);
}

static int child_failed(struct bench_ctx *ctx, int status)
{
	char said[4096] = "";

	/* The minimal program cannot print, and exits with the error. */
	if (ctx->variant == MINIMAL_FORK_EXEC && WIFEXITED(status))
		return bench_error(ctx, "execve", -WEXITSTATUS(status));
	sys3(SYS_read, complaints[0], said, sizeof(said) - 1);
	return fail_with_ending(ctx, "a child", status, said);
}

static int await_reply(struct bench_ctx *ctx)
{
	struct minimal_reply reply = { 0 };

	if (CHECK(sys3(SYS_read, replies[0], &reply, sizeof(reply))) != sizeof(reply))
		return bench_fail(ctx, "the helper program has died");
	if (reply.error == -ENOENT && !strcmp(reply.call, "execve"))
		return bench_skip(ctx,
				  "a program, or the dynamic loader that it needs, is missing");
	if (reply.error > 0)
		return child_failed(ctx, (int)reply.error);
	return reply.error ? bench_error(ctx, reply.call, reply.error) : 0;
}

int minimal_start(struct bench_ctx *ctx, const char **argv, const char *const *envp)
{
	TRY(bench_program(ctx, argv[0], &argv[0]));
	CHECK(sys2(SYS_pipe2, requests, O_CLOEXEC));
	CHECK(sys2(SYS_pipe2, replies, O_CLOEXEC));
	CHECK(sys2(SYS_pipe2, complaints, O_CLOEXEC | O_NONBLOCK));
	if (!TRY(bench_fork(ctx)))
		become(argv, envp);
	CHECK(sys1(SYS_close, requests[0]));
	CHECK(sys1(SYS_close, replies[1]));
	CHECK(sys1(SYS_close, complaints[1]));
	return await_reply(ctx);
}

int minimal_setup(struct bench_ctx *ctx)
{
	const char *argv[] = { "minimal", NULL };

	/* No environment: exec copies it, and its size differs from one shell to the next. */
	return minimal_start(ctx, argv, argv + 1);
}

int minimal_ask(struct bench_ctx *ctx, enum minimal_op op, uint64_t n)
{
	const struct minimal_request request = { op, ctx->arg, n };

	EXPECT(sys3(SYS_write, requests[1], &request, sizeof(request)), sizeof(request));
	return await_reply(ctx);
}

int minimal_run(struct bench_ctx *ctx, uint64_t n)
{
	return minimal_ask(ctx, (enum minimal_op)ctx->variant, n);
}
