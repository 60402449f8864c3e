/* Trying something in a child, because it may be fatal or cannot be undone. */
#pragma once

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <syscost/bench.h>

#define PROBE_DIED 255

static inline void probe_died(int signal)
{
	(void)signal;
	sys1(SYS_exit_group, PROBE_DIED);
}

/* For TRY: what the function returned, or PROBE_DIED. It leaves no core and no kernel message. */
static inline int probe(struct bench_ctx *ctx, int (*attempt)(void))
{
	const long pid = TRY(bench_fork(ctx));
	int status = 0;

	if (!pid) {
		sys2(SYS_prctl, PR_SET_DUMPABLE, 0);
		signal(SIGSEGV, probe_died);
		signal(SIGBUS, probe_died);
		sys1(SYS_exit_group, attempt());
	}
	EXPECT(sys4(SYS_wait4, pid, &status, 0, 0), pid);
	return WIFEXITED(status) ? WEXITSTATUS(status) : PROBE_DIED;
}
