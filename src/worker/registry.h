/* The benchmarks linked into this program, and choosing among them. */
#pragma once

#include "util/json.h"
#include "util/words.h"

#include <syscost/bench.h>

#define CALL_PREFIX "syscall/"

struct selection {
	const struct bench **at;
	size_t count;
};

#define AUTO_SELECTION AUTO(selection_free) struct selection

/* Sorted by name, with numbers in their natural order. A user's own replaces its namesake. */
const struct selection *registry_all(void);
const struct bench *registry_find(const char *name);
/* Adds every name, group and suite, some more than once. */
void registry_patterns(struct words *patterns);

/* Adds the suites that it belongs to. */
void bench_suites(const struct bench *bench, struct words *suites);
bool bench_in_suite(const struct bench *bench, const char *suite);

/* Adds, once each, what pattern_match() finds among all benchmarks. */
int selection_add(struct selection *selection, const char *pattern, struct error *err);
/*
 * What a command line means: the patterns and any commands; without patterns all of the user's own
 * rows, or else the fallback, if there is one.
 */
int selection_choose(struct selection *selection, const struct words *patterns,
		     const char *fallback, struct error *err);
/* Of a sorted one: fails, naming it, if a descriptor is wrong. All else takes them on trust. */
int selection_check(const struct selection *all, struct error *err);
void selection_names(struct words *names, const struct selection *selection);
void selection_free(struct selection *selection);

/* The benchmark that best tells the cost of a system call, or NULL. */
const struct bench *registry_covering(const char *call);

/* What a PATTERN stands for, whether among benchmarks to run or among the rows of a result. */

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

/* The benchmarks in this program, and the system calls that they cover, as JSON. */

/* {"benchmarks": [...]} */
json_t *catalogue_benchmarks(const struct selection *selection);
/*
 * {"coverage": [...]} for the calls that match any of the globs, or for all if there is none.
 * NULL if a glob matches nothing.
 */
json_t *catalogue_coverage(const struct words *globs, struct error *err);
