/* Results that have been measured, to set side by side. */
#pragma once

#include "result/result.h"

struct saved_side {
	char *label; /* the result's own, or else its path; no two sides have the same */
	/*
	 * What to show. For a directory it is merged from the runs: each row has one round for each
	 * independent sample, and the host is the first run's, with the notices of all.
	 */
	const struct result *result;
	bool is_directory;
	const struct result **runs; /* distinct, oldest first */
	size_t nr_runs;
};

struct sides {
	struct saved_side *at;
	size_t count;
	const struct document *doc;    /* set if they were made from one document */
	const struct document *paired; /* set if the only operand was the file of an `ab` */
	bool series;  /* each is compared with the one before, and not with the first */
	bool by_boot; /* the runs of one boot are one sample */
	size_t cause; /* if so, the first side with a kernel or a boot unlike the baseline's */
	bool kernels_differ;
	struct notices notices; /* about the files; each result has its own too */

	struct document *docs; /* owns the results */
	size_t nr_docs;
};

#define AUTO_SIDES AUTO(sides_free) struct sides

/*
 * A directory makes one side. A file makes one for each side of an `ab` and for each run of an
 * imported report, and otherwise one. Leaves nothing to free when it fails.
 */
int sides_load(struct sides *sides, const struct words *paths, struct error *err);
/* Whether the directory holds only the file of an `ab`, and so stands for that. */
bool is_lone_comparison(const char *dir);

/* Adds a side that is one result, and takes the label. */
void sides_add(struct sides *sides, char *label, const struct result *result);
/* Once all have their runs: chooses the sampling, merges directories, tells labels apart. */
void sides_settle(struct sides *sides);
/* The results of a document, which must outlive them. */
void sides_of_document(struct sides *sides, const struct document *doc);
/* The side that this one is compared with. */
size_t sides_baseline(const struct sides *sides, size_t side);
/* A new array of its baseline's runs, and then that side's. */
const struct result **sides_runs(const struct sides *sides, size_t side, size_t *count);
/* Those that are called by their paths keep only the last part. */
void sides_drop_directories(struct sides *sides);
void sides_free(struct sides *sides);
