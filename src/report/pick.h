/* What --only, --changed, --sort and --top do to any list of rows. */
#pragma once

#include "analysis/comparison.h"

#define TOP_ALL SIZE_MAX

/* Zeroed, it keeps all rows in their order. */
struct pick {
	json_t *only; /* its keys are the names that --only matched; NULL if it was not given */
	bool changed, sort;
	size_t top; /* 0 if it was not given */
};

/* In the order of --sort. */
enum standing {
	STANDING_FAILED, /* on one side, and measured on the other */
	STANDING_WORSE,
	STANDING_BETTER,
	STANDING_SHIFTED, /* not in its total, but in a percentile, a counter or some functions */
	STANDING_SKIPPED, /* on one side, and measured on the other */
	STANDING_APART,	  /* descriptive, and beyond the threshold */
	/* --changed leaves out the rest. */
	STANDING_LEANING, /* inconclusive, with an interval that lies on one side of no change */
	STANDING_STEADY,
	STANDING_NOISY,
	STANDING_UNKNOWN,
};

struct rank {
	enum standing standing;
	double size; /* within a standing the largest comes first */
};

struct view_row {
	const char *name;
	struct tasks tasks;
	size_t index; /* its place before picking */
	struct rank rank;
};

/* Of a row on one side. *cause is set to the change itself, or to the metric of it that moved. */
struct rank rank_of_change(const struct comparison *comparison, const struct change *change,
			   const struct change **cause);
/* As for qsort(). */
int rank_compare(struct rank a, struct rank b);
bool rank_has_changed(struct rank rank);

/* Puts those that are picked first, in the order to show them, and gives their number. */
size_t pick_rows(const struct pick *pick, struct view_row *rows, size_t count);
bool pick_sorts(const struct pick *pick);
/* Whether it can leave out a row, or move one. */
bool pick_is_active(const struct pick *pick);
void pick_free(struct pick *pick);
