#include "ending.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

#define LINE_BYTES 300

/* Each shell and compiler has its own words for it. */
static bool is_failed_fork(const char *line)
{
	return strcasestr(line, "cannot fork") || strstr(line, "can't fork") ||
	       strstr(line, strerror(EAGAIN));
}

static bool names_a_cause(const char *line)
{
	static const int causes[] = { ENOSPC, EDQUOT, EFBIG, ENOMEM, EMFILE, ENOENT, EACCES };

	for (size_t i = 0; i < sizeof(causes) / sizeof(*causes); i++)
		if (strstr(line, strerror(causes[i])))
			return true;
	return is_failed_fork(line) || strstr(line, "not found") || strstr(line, "limit exceeded");
}

int fail_with_ending(struct bench_ctx *ctx, const char *program, int status, const char *output)
{
	char line[LINE_BYTES] = "";

	/* make and shells end with the consequences, so the last line is only a fallback. */
	while (*(output += strspn(output, "\n")) && !names_a_cause(line)) {
		const size_t length = strcspn(output, "\n");

		snprintf(line, sizeof(line), "%.*s", (int)length, output);
		output += length;
	}

	const char *colon = *line ? ": " : "";
	const char *hint = is_failed_fork(line) ? "; too many processes (ulimit -u, pids.max)" : "";

	if (WIFSIGNALED(status))
		return bench_fail(ctx, "%s was killed by signal %d (%s)%s%s", program,
				  WTERMSIG(status), strsignal(WTERMSIG(status)), colon, line);
	return bench_fail(ctx, "%s exited with status %d%s%s%s", program, WEXITSTATUS(status),
			  colon, line, hint);
}
