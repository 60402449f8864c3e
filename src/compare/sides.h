/* Results that have been measured, to set side by side. */
#pragma once

#include "result/result.h"

struct saved_side {
	char *label; /* the result's own, or else its path; no two sides have the same */
	/*
	 * What to show. For a directory it is merged from the runs: each row has one round for each
	 * independent sample, and the host is the first run's, with the warnings of all.
	 */
	const struct result *result;
	bool is_directory;
	const struct result **runs; /* distinct, oldest first */
	size_t nr_runs;
};

struct sides {
	struct saved_side *at;
	size_t count;
	const struct document *paired; /* set if the only operand was the file of an `ab` */
	bool by_boot;		       /* kernels differ, so the runs of one boot are one sample */
	size_t other_kernel;	       /* if so, the first side with a run unlike the very first */
	struct words warnings;	       /* about the files; each result has its own too */

	struct document *docs; /* owns the results */
	size_t nr_docs;
};

/* Once all have their runs: chooses the sampling, merges directories, tells labels apart. */
void sides_settle(struct sides *sides);
void sides_free(struct sides *sides);
