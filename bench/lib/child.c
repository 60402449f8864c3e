#include <syscost/fixture.h>

int fixture_idle_child(struct bench_ctx *ctx)
{
	int ready[2] = { 0 };
	char byte = 0;

	TRY(fixture_pipe(ctx, ready));

	const long pid = TRY(bench_fork(ctx));

	CHECK(sys1(SYS_close, ready[1]));
	if (!pid)
		for (;;)
			sys0(SYS_pause);
	/* The end of the pipe tells that the child's start-up is out of the way. */
	EXPECT(sys3(SYS_read, ready[0], &byte, 1), 0);
	CHECK(sys1(SYS_close, ready[0]));
	return (int)pid;
}
