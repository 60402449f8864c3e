/*
 * Rows for the paths on which real regressions were found, and which no call's easiest case takes.
 */
#pragma once

#include <syscost/fixture.h>

#define PATH(id, what, text, ...) \
	BENCH(id, .name = "paths/" what, .summary = text, .suites = "paths", __VA_ARGS__)
