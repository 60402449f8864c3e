/* The few lines that go under a patch. */
#pragma once

#include "analysis/comparison.h"

void report_commit(FILE *out, const struct comparison *comparison);
