/*
 * What --only, --changed, --sort, --top and --ignore do to any list of rows, and how much is said.
 */
#pragma once

#include "analysis/metrics/rules.h"

#define TOP_ALL SIZE_MAX

/* Zeroed, it keeps all rows in their order. */
struct pick {
	json_t *only;	 /* its keys are the names that --only matched; NULL if it was not given */
	json_t *ignored; /* likewise, of --ignore */
	bool changed, sort;
	bool full;	      /* tables follow the answer */
	const char *function; /* the report is of this alone, or NULL */
	size_t top;	      /* 0 if it was not given */
};

struct view_row {
	const char *name;
	struct tasks tasks;
	size_t index; /* its place before picking */
	struct rank rank;
};

#define AUTO_PICK AUTO(pick_free) struct pick

/* Puts those that are picked first, in the order to show them, and gives their number. */
size_t pick_rows(const struct pick *pick, struct view_row *rows, size_t count);
bool pick_sorts(const struct pick *pick);
/* Whether it can leave out a row, or move one. */
bool pick_is_active(const struct pick *pick);
void pick_free(struct pick *pick);
