/* A case in the form of will-it-scale's, whose first pass is too long to wait for. */
#include <unistd.h>

char *testcase_description = "Sleep for a millisecond";

void testcase(unsigned long long *iterations, unsigned long task)
{
	for (;;) {
		usleep(1000);
		++*iterations;
	}
}
