/*
 * A row's "count": the kernel instructions of one operation. It is kept as its JSON:
 *
 *	{"instructions": 312, "deferred": 0, "events": {"locked": 0, ...},
 *	 "functions": {"do_syscall_64": 31, ...}, "nops": {...}, "callers": {"callee": "caller"},
 *	 "low": 312, "high": 312, "exact": true, "boots": 4,
 *	 "ranges": {"events": {}, "functions": {"name": [low, high], ...}}, "program": null,
 *	 "calls": [...], "lines": [...], "sites": [...], "shared": null}
 *
 * "program" is the hash of the program that ran the row, and is set only if the count depends on
 * that. tree.h, code.h and shared.h describe the last line.
 */
#pragma once

#include "result/reader.h"
#include "result/result.h"
#include "stats/stats.h"
#include "util/json.h"

/* Raised whenever the same kernel gets other counts from syscost. Release 0.2.0 had the first. */
#define COUNT_METHOD 2

enum count_event {
	EVENT_LOCKED,
	EVENT_CR3_WRITES,
	EVENT_INVALIDATIONS,
	EVENT_MSR_ACCESSES,
	EVENT_VERW,
	EVENT_FENCES,
	/* Those above stall the CPU, for longer than many instructions take. */
	EVENT_INDIRECT_BRANCHES,
	EVENT_THUNKS,
	EVENT_REP_BYTES,
	EVENT_NOPS, /* the only ones that are not costly */
	NR_EVENTS,
};

#define NR_STALLING_EVENTS EVENT_INDIRECT_BRANCHES
#define NR_COSTLY_EVENTS EVENT_NOPS

struct count_event_names {
	const char *key;
	const char *one, *several;
};

extern const struct count_event_names count_events[NR_EVENTS];

/* The groups of a count. The last has the no-ops of each function. */
#define COUNT_EVENTS "events"
#define COUNT_FUNCTIONS "functions"
#define COUNT_NOPS "nops"

#define COUNT_PROGRAM "program"
#define COUNT_CALLS "calls"
#define COUNT_LINES "lines"
#define COUNT_SITES "sites"
/* Only while measuring: a list of what will give those two. */
#define COUNT_ADDRESSES "addresses"

#define MOST_AMOUNT 1e15

/* These give the value with its range. A name that is not in the group has 0. */
struct estimate count_total(const json_t *count);
struct estimate count_part(const json_t *count, const char *group, const char *name);
/* The instructions of the functions that have any of these roles, which are an enum role's. */
double count_of_roles(const json_t *count, unsigned int roles);
double count_boots(const json_t *count);
bool count_is_exact(const json_t *count);
/* Whether the function runs or not according to where the linker happened to put other code. */
bool function_is_placement(const char *name);
/* Whether each call of it is an EVENT_THUNKS. */
bool function_is_thunk(const char *name);

/* Why the counts of a result are known to be wrong, or NULL. */
const char *result_miscount(const struct result *result);

/* For two counts from one process. */
void count_add_deferred(json_t *count, const json_t *deferred);
/* For the whole count of one boot: widens it by what may depend on earlier rows. */
void count_allow_for_history(json_t *count);
/*
 * From an array of counts of different boots: the median one, with the ranges of all. Or NULL.
 * Lines and sites still refer to the code of that one's result.
 */
json_t *counts_merge(const json_t *counts);

/* count may be NULL. */
void count_check(struct reader *reader, const json_t *count);
