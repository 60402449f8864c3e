/* The yardstick for syscall/getpid: prints the median time of a loop with nothing else in it. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define BATCHES 15
#define CALLS 4000

static double time_batch_ns(void)
{
	struct timespec start, end;
	long left = CALLS;

	clock_gettime(CLOCK_MONOTONIC, &start);
	__asm__ volatile("1: mov $39, %%eax; syscall; dec %0; jnz 1b"
			 : "+r"(left)
			 :
			 : "rax", "rcx", "r11", "cc");
	clock_gettime(CLOCK_MONOTONIC, &end);
	return (double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec);
}

static int ascending(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

int main(void)
{
	double batch_ns[BATCHES];

	time_batch_ns();
	for (int i = 0; i < BATCHES; i++)
		batch_ns[i] = time_batch_ns();
	qsort(batch_ns, BATCHES, sizeof(*batch_ns), ascending);
	printf("%.2f\n", batch_ns[BATCHES / 2] / CALLS);
	return 0;
}
