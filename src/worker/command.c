#include "worker/own.h"

#include "util/capture.h"
#include "util/file.h"
#include "worker/context.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int home = -1;
static char *const *argv;
static const char *program;

void command_set_home(int fd)
{
	home = fd;
}

static int setup(struct bench_ctx *ctx)
{
	setenv("TMPDIR", context_of(ctx)->dir, 1);
	if (fchdir(home))
		bench_warn(ctx, "the working directory is closed to it, so it ran in the scratch "
				"directory");
	argv = own_of(context_of(ctx)->bench)->command.at;
	/* Or every run would search PATH. For one that is not found, the first run says why. */
	program = find_program(argv[0]) ?: argv[0];
	return 0;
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
