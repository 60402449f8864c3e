/* The report of one result. A section is a table for people, and a stretch of columns in CSV. */
#pragma once

#include "report/blocks/blocks.h"
#include "report/view.h"
#include "result/unixbench.h"

/* Up to so many rows, a table says more about each. */
#define FEW_ROWS 24

struct section {
	bool (*applies)(const struct row *row);
	void (*columns)(struct table *table);
	void (*cells)(struct table *table, const struct listing *listing, const struct row *row);
	void (*notes)(struct words *notes, const struct listing *listing);
	/* In place of the first three, for a table whose lines are not the result's rows. */
	void (*table)(struct table *table, const struct listing *listing);
};

extern const struct section times_section, scaling_section, indexes_section, latency_section,
	counters_section, profile_section, counts_section, counted_functions_section,
	own_shared_section, other_shared_section;

void result_blocks(struct blocks *blocks, const struct listing *listing);
void result_records(struct table *table, const struct listing *listing);

/* Says how many rounds were measured again, if any were. */
void note_repeats(struct words *notes, const struct listing *listing);
/* Explains "xN" and "tN" after a name, if any row has threads. */
void note_threads(struct words *notes, const struct result *result);

/* A comparison shows indexes as a result does. The name is a new string. */
#define SYSTEM_NOTE                                                                             \
	"The system index is UnixBench's formula over its ten system tests, without Dhrystone " \
	"and Whetstone"

void table_index(struct table *table, double index);
bool score_says_more(const struct ub_pass *pass);
char *score_name(const struct ub_pass *pass);
