/*
 * A case in the form of will-it-scale's. Each step has one page fault, and counts as two. Its first
 * pass does other work, and is as long as one over the pages of 128 MiB.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

char *testcase_description = "Fault in and drop a page, and open a file that all tasks share";

static char name[] = "/tmp/faulting.XXXXXX";

void testcase_prepare(unsigned long nr_tasks)
{
	close(mkstemp(name));
}

void testcase(unsigned long long *iterations, unsigned long task)
{
	char *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	for (int i = 0; i < 32768; i++) {
		getppid();
		*iterations += 2;
	}
	for (;;) {
		*page = 1;
		madvise(page, 4096, MADV_DONTNEED);
		close(open(name, O_RDONLY));
		*iterations += 2;
	}
}

void testcase_cleanup(void)
{
	unlink(name);
}
