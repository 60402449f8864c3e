/* Stands in for a vmlinux with debug information. tests/unit/lines.c knows its line numbers. */
#include "../step.h"

void start_kernel(void);

void start_kernel(void)
{
	step();
	__asm__ volatile("ud2");
}
