/* Forks and waits. The child exits, or runs the command given; see unixbench/looper.h. */
#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <syscost/minimal.h>
#include <unistd.h>

#define CANNOT_EXECUTE 127

static long repeat(uint64_t n, char *const *command)
{
	int status = 0;

	while (n-- && !status) {
		const pid_t pid = fork();

		/* exit(), not _exit(): what libc does on the way out is part of the test. */
		if (!pid && !*command)
			exit(0);
		if (!pid) {
			/* Whatever the command prints must not pass for an answer. */
			if (dup2(2, 1) == 1)
				execv(*command, command);
			_exit(CANNOT_EXECUTE);
		}
		if (pid < 0 || waitpid(pid, &status, 0) < 0)
			return -errno;
	}
	return status;
}

int main(int argc, char **argv)
{
	struct minimal_request request;
	struct minimal_reply reply = { .call = "fork" };

	while (argc && write(1, &reply, sizeof(reply)) == sizeof(reply) &&
	       read(0, &request, sizeof(request)) == sizeof(request))
		reply.error = repeat(request.n, argv + 1);
	return 0;
}
