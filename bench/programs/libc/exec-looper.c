/* Executes itself, with the number of times still to go as its argument; see unixbench/looper.h. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <syscost/minimal.h>
#include <time.h>
#include <unistd.h>

/* UnixBench's program has this much more to map. */
__attribute__((used)) static char ballast[8192];

int main(int argc, char **argv)
{
	struct minimal_request request = { .n = argc > 1 ? strtoumax(argv[1], NULL, 10) : 0 };
	struct minimal_reply reply = { .call = "execve" };
	char left[24];

	for (;; request.n = 0) {
		while (!request.n)
			if (write(1, &reply, sizeof(reply)) != sizeof(reply) ||
			    read(0, &request, sizeof(request)) != sizeof(request))
				return 0;
		snprintf(left, sizeof(left), "%" PRIu64, request.n - 1);
		/* UnixBench's program reads the clock, which faults in the vDSO and its data. */
		KEEP(time(NULL));
		execl(argv[0], argv[0], left, (char *)NULL);
		reply.error = -errno;
	}
}
