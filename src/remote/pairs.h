/* The boots that a series has saved, as pairs: the result that they make, and what they call for.
 */
#pragma once

#include "remote/series.h"
#include "run/effort.h"

/* A new string. */
char *pairs_path(const struct plan *plan, size_t side, size_t pair);
bool pairs_have(const struct plan *plan, size_t side, size_t pair);
/* They are whole up to the first boot that is missing. */
size_t pairs_count(const struct plan *plan);
/* Adds a result for each side, from so many pairs. */
int pairs_merge(struct document *doc, const struct plan *plan, size_t pairs, struct error *err);
/*
 * Under a budget: sets *rows to a new string for plan_keep_rows(), or to NULL if the series is
 * over. A pair that was begun goes on with the rows that it has.
 */
int pairs_choose_rows(struct effort *effort, double threshold, size_t pair, int64_t elapsed_ns,
		      char **rows, struct error *err);
