/* The boots that a series has saved, as pairs: their result, and what they call for. */
#pragma once

#include "run/effort.h"
#include "side/remote/reboots.h"

struct pairs {
	const struct plan *plan;
	double threshold;
	struct document *boots; /* for each side, those that have been read so far */
};

void pairs_start(struct pairs *pairs, const struct plan *plan, double threshold);
void pairs_free(struct pairs *pairs);

/* A new string. */
char *pairs_path(const struct plan *plan, size_t side, size_t pair);
bool pairs_have(const struct plan *plan, size_t side, size_t pair);
/* They are whole up to the first boot that is missing. */
size_t pairs_count(const struct plan *plan);
/* Adds a result for each side, from so many pairs. */
int pairs_merge(struct document *doc, struct pairs *pairs, size_t count, struct error *err);
/*
 * Under a budget: sets *rows to a new string for plan_keep_rows(), or to NULL if the series is
 * over. A pair that was begun goes on with the rows that it has.
 */
int pairs_choose_rows(struct effort *effort, struct pairs *pairs, size_t pair, int64_t elapsed_ns,
		      char **rows, struct error *err);
