/* The FILE and DIRECTORY operands of a command, as results to set side by side. */
#pragma once

#include "result/result.h"

#define MAX_DIRECTORY_RUNS 1000

struct column {
	char *label; /* the result's own, or else its path; no two columns have the same */
	/*
	 * What to show. For a directory it is merged from the runs: each row has one round for each
	 * independent sample, and the host is the first run's, with the warnings of all.
	 */
	const struct result *result;
	bool is_directory;
	const struct result **runs; /* distinct, oldest first */
	size_t nr_runs;
};

/*
 * A directory makes one column. A file makes one for each side of an `ab` and for each run of an
 * imported report, and otherwise one.
 */
struct columns {
	struct column *at;
	size_t count;
	const struct document *paired; /* set if the only operand was the file of an `ab` */
	bool by_boot;		       /* kernels differ, so the runs of one boot are one sample */
	size_t other_kernel;   /* if so, the first column with a run unlike the very first */
	struct words warnings; /* about the files; each result has its own too */

	struct document *docs; /* owns the results */
	size_t nr_docs;
};

/* Leaves nothing to free when it fails. */
int columns_load(struct columns *columns, const struct words *paths, struct error *err);
void columns_free(struct columns *columns);
