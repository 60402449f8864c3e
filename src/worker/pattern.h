/* What a PATTERN stands for, whether among benchmarks to run or among the rows of a result. */
#pragma once

#include "util/words.h"

/*
 * Adds those of the names that a name, a group, a glob or a suite stands for. syscall/NAME also
 * finds the benchmark that times NAME with a partner. A name need not be of a benchmark of ours.
 * If there are none, it fails with "no NOUN matches", and then a guess or else the advice.
 */
int pattern_match(struct words *matched, const char *pattern, const struct words *names,
		  const char *noun, const char *advice, struct error *err);
/* Adds each name, and its groups and suites, some more than once. */
void patterns_of(struct words *patterns, const struct words *names);
bool name_in_group(const char *name, const char *group);
