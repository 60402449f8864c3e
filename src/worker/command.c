#include "worker/own.h"

#include "util/capture.h"
#include "util/file.h"
#include "util/spawn.h"
#include "worker/context.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define MOST_BACKGROUND_S 3

static int home = -1;
static char *const *argv;
static const char *program;

void command_set_home(int fd)
{
	home = fd;
}

static int setup(struct bench_ctx *ctx)
{
	const int sink = open(OUTPUT_SINK, O_WRONLY);

	if (sink < 0 || dup2(sink, STDOUT_FILENO) < 0)
		return bench_fail(ctx, "cannot open " OUTPUT_SINK ": %s", strerror(errno));
	close(sink);
	bench_fact(ctx, "output", OUTPUT_SINK);
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	setenv("TMPDIR", context_of(ctx)->dir, 1);
	if (fchdir(home))
		bench_warn(ctx, "the working directory is closed to it, so it ran in the scratch "
				"directory");
	argv = own_of(context_of(ctx)->bench)->command.at;
	/* Or every run would search PATH. For one that is not found, the first run says why. */
	program = find_program(argv[0]) ?: argv[0];
	return 0;
}

static void interrupt_wait(int number)
{
	(void)number;
}

/* What the command left running is part of its work. */
static int await_background(struct bench_ctx *ctx)
{
	if (waitpid(-1, NULL, WNOHANG) < 0)
		return 0;
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = interrupt_wait }, NULL);
	alarm(MOST_BACKGROUND_S);
	while (wait(NULL) > 0)
		;

	const bool ended = errno == ECHILD;

	alarm(0);
	return ended ? 0
		     : bench_fail(ctx,
				  "the command left a process running for more than %d s; let "
				  "it wait for its work, and end its servers",
				  MOST_BACKGROUND_S);
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		int status = 0;
		pid_t pid;
		const int ret = posix_spawnp(&pid, program, NULL, NULL, argv, environ);

		if (ret)
			return bench_fail(ctx, "cannot run %s: %s", argv[0], strerror(ret));
		TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
		if (status)
			return bench_fail(ctx, "the command %s", wait_status_text(status));
		TRY(await_background(ctx));
	}
	return 0;
}

/* Between windows. A pause before each run would forbid more copies than there are CPUs. */
static int reset(struct bench_ctx *ctx)
{
	(void)ctx;
	capture_clear(STDERR_FILENO);
	return 0;
}

const struct bench command_bench = {
	.summary = "One run of the command",
	.calls = "...",
	.flags = BENCH_DEFERRED | BENCH_FILES | BENCH_UNPINNED | BENCH_LONG,
	.setup = setup,
	.run = run,
	.reset = reset,
};
