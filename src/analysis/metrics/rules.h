/* What each kind of metric does in a comparison: how it is judged, gated, shown and blamed. */
#pragma once

#include "analysis/comparison.h"
#include "analysis/units.h"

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

/*
 * A comparison has one main metric, which every row has. Others that name its kind in "beside" are
 * compared in the rows that have them. Strings that the functions give are new.
 */
struct rules {
	enum verdict worse, better; /* the first is also the word for --fail-on */
	double least;		    /* below this a value is noise, and has no ratio */
	bool has_ranges; /* its values repeat, and have no intervals; any difference counts */
	/* Of a main metric: gives all changes their verdicts, and says how much one matters. */
	void (*judge_all)(struct comparison *comparison);
	struct rank (*rank)(const struct change *change);
	/* Of another: gives one change its verdict, as one of so many. */
	enum metric_kind beside;
	void (*judge)(struct change *change, size_t nr_changes);

	/* For the gate: "percentile", "is slower", "are slower". Without these it fails none. */
	const char *noun, *is_worse, *are_worse;
	char *(*grounds)(const struct change *change); /* by how much, if "change" is not enough */

	struct figure (*text)(double value);
	/* Optional: the baseline's or the side's value with its range, and the first in brief. */
	struct figures (*value)(const struct change *change, bool of_side);
	struct figure (*brief)(const struct change *change);
	struct figures (*change)(const struct change *change);
	/*
	 * Of a main metric: "time" and "times", the title of an axis, and what its reader must
	 * know.
	 */
	const char *one, *several, *quantity, *caveat;

	/* Optional: the lines under a row, and its causes in about so many characters. */
	void (*details)(struct words *lines, const struct change *change, const char *side_title);
	char *(*blame)(const struct change *change, size_t room);
};

/* All zero for a kind that is not compared. */
const struct rules *rules_of(const struct metric *metric);
extern const struct rules time_rules, percentile_rules, counter_rules, function_rules, count_rules,
	shared_rules;

/* Of a change from none, which a ratio has at 1 and a difference at 0. */
enum verdict verdict_of(const struct metric *metric, struct estimate value, double none,
			double threshold);
/* Whether it fails a gate, in a row that decides one. */
bool change_is_bad(const struct change *change);
/* For such a change: "syscall/fstat (+23 instructions, +2 locked)". */
char *change_grounds(const struct change *change);
/* These two fall back on the rules' text. */
struct figures change_value(const struct change *change, bool of_side);
struct figure change_brief(const struct change *change);

/* The most that a screened row could hide, rounded up. */
struct figure hidden_text(const struct change *change);

/* Of a row on one side. *cause is set to the change itself, or to the metric of it that moved. */
struct rank rank_of_change(const struct change *change, const struct change **cause);
/* As for qsort(). */
int rank_compare(struct rank a, struct rank b);
bool rank_has_changed(struct rank rank);
