#include "result/unixbench.h"

#include <string.h>

const struct ub_test ub_tests[UB_NR_TESTS] = {
	{ "unixbench/dhry2reg", "Dhrystone 2 using register variables", "lps", 1, 116700,
	  UB_COMPUTE },
	{ "unixbench/whetstone-double", "Double-Precision Whetstone", "MWIPS", 1, 55, UB_COMPUTE },
	{ "unixbench/integer-string", "Integer and String Work (syscost)", "lps", 1, 0,
	  UB_STAND_IN },
	{ "unixbench/floating-point", "Floating Point Work (syscost)", "lps", 1, 0, UB_STAND_IN },
	{ "unixbench/execl", "Execl Throughput", "lps", 1, 43, UB_SYSTEM },
	{ "unixbench/fstime", "File Copy 1024 bufsize 2000 maxblocks", "KBps", 1, 3960, UB_SYSTEM },
	{ "unixbench/fsbuffer", "File Copy 256 bufsize 500 maxblocks", "KBps", 0.25, 1655,
	  UB_SYSTEM },
	{ "unixbench/fsdisk", "File Copy 4096 bufsize 8000 maxblocks", "KBps", 4, 5800, UB_SYSTEM },
	{ "unixbench/pipe", "Pipe Throughput", "lps", 1, 12440, UB_SYSTEM },
	{ "unixbench/context1", "Pipe-based Context Switching", "lps", 1, 4000, UB_SYSTEM },
	{ "unixbench/spawn", "Process Creation", "lps", 1, 126, UB_SYSTEM },
	{ "unixbench/shell1", "Shell Scripts (1 concurrent)", "lpm", 60, 42.4, UB_SYSTEM },
	{ "unixbench/shell16", "Shell Scripts (16 concurrent)", "lpm", 60, 0, UB_EXTRA },
	{ "unixbench/shell8", "Shell Scripts (8 concurrent)", "lpm", 60, 6, UB_SYSTEM },
	{ "unixbench/syscall", "System Call Overhead", "lps", 1, 15000, UB_SYSTEM },
};

const struct ub_test *ub_test_named(const char *name)
{
	for (size_t i = 0; i < UB_NR_TESTS; i++)
		if (!strcmp(ub_tests[i].name, name))
			return &ub_tests[i];
	return NULL;
}

double ub_test_index(const struct ub_test *test, double figure)
{
	return 10 * figure / test->baseline;
}
