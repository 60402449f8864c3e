/* A case in the form of will-it-scale's. It notes each of its steps in the file $STEPS. */
#include <assert.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

char *testcase_description = "Counts every 10 us, and the second task every 20";

static int steps;

static long long now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

void testcase_prepare(unsigned long nr_tasks)
{
	steps = open(getenv("STEPS"), O_WRONLY | O_APPEND | O_CREAT, 0600);
	dprintf(steps, "prepare %lu\n", nr_tasks);
}

/* By the clock, so that the rate does not depend on the machine. */
void testcase(unsigned long long *iterations, unsigned long task)
{
	const long long start_ns = now_ns();

	dprintf(steps, "task %lu %d\n", task, getpid());
	assert(!getenv("CRASH"));
	while (!getenv("RETURN"))
		*iterations = (now_ns() - start_ns) / (task ? 20000 : 10000);
}

void testcase_cleanup(void)
{
	dprintf(steps, "cleanup\n");
}
