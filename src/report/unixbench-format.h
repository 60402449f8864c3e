/* --format unixbench */
#pragma once

#include "result/result.h"

#define UNIXBENCH_NEEDS_ROWS \
	"--format unixbench needs rows of the unixbench suite, as from `syscost run unixbench`"

bool unixbench_applies(const struct document *doc);
/* Prints the suite's rows in the layout of a UnixBench report; the sides of an `ab` in turn. */
void unixbench_print(FILE *out, const struct document *doc);
