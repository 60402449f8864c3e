/* Sides against a baseline. A comparison points into its sides, which must outlive it. */
#pragma once

#include "analysis/sides.h"
#include "result/metrics.h"
#include "result/result.h"
#include "stats/stats.h"

#define DEFAULT_THRESHOLD 0.01
#define MOST_SAMPLES_TO_SUGGEST 1000

enum verdict {
	VERDICT_NONE, /* one side has no time for the row */
	VERDICT_SLOWER,
	VERDICT_FASTER,
	VERDICT_SAME,
	VERDICT_INCONCLUSIVE,
	VERDICT_DESCRIPTIVE,
	VERDICT_MORE, /* of a counter */
	VERDICT_FEWER,
};

/* Why the samples do not decide a verdict. */
enum obstacle {
	OBSTACLE_NONE,
	OBSTACLE_ABSENT,
	OBSTACLE_SIDE_WORK, /* the results as a whole did not time the same work */
	OBSTACLE_ROW_WORK,
	OBSTACLE_CONTENTION,
	OBSTACLE_FEW_OPERATIONS,
};

/* What counts as independent. */
enum sampling {
	SAMPLING_PAIRS,
	SAMPLING_RUNS,
	SAMPLING_BOOTS,
};

/* One metric of one row on one side. */
struct change {
	const struct comparison *comparison;
	const char *name;
	struct tasks tasks;
	char *title;	/* of both, as row_title() gives it */
	size_t side;	/* from 1 */
	size_t against; /* the side that is its baseline */
	const struct metric *metric;
	const struct row *baseline, *row; /* NULL where that side lacks the row */
	double before, after;  /* the baseline's value, and that times the ratio if there is one */
	struct estimate ratio; /* the side's value over the baseline's; NAN if withheld */
	struct estimate difference; /* in its place, for events that hardly happen on some side */
	enum verdict verdict;
	size_t samples;		  /* pairs; or runs or boots, on the side that has fewer */
	size_t samples_to_settle; /* a forecast for an inconclusive row; 0 if out of reach */
	/*
	 * Of an inconclusive time: the largest change, either way, that its pairs leave possible.
	 */
	double could_hide;
	bool screened;	/* it got too few pairs for an interval; that bound is then for it alone */
	bool suspect;	/* it would be worse, but for the number of boots */
	bool tolerated; /* it is worse, but by no more than the threshold, and fails no gate */
	enum obstacle obstacle;
	char *reason;	   /* for the obstacle */
	json_t *functions; /* [{"name", "change", ...}], the largest first; NULL if not known */
	/* Of a count: {"locked": 2}, and the part of the change that is only placement. */
	json_t *events;
	json_t *causes; /* of a count: see causes.h */
	json_t *shared; /* of shared lines: their difference, unless that is withheld */
	double placement;
	enum verdict of_instructions; /* alone, without the events */
	const struct change *others;  /* its part of the comparison's others */
	size_t nr_others;
};

/* Of the ratios of one side's rows that have the same number of copies. */
struct geomean {
	char *group; /* "syscall"; NULL for all rows but the controls */
	struct tasks tasks;
	size_t side;
	size_t nr_rows;
	bool of_controls;
	double ratio;
};

struct comparison {
	const struct sides *sides;
	struct sides *own_sides;       /* if they were made for it */
	const struct result **results; /* the first is the baseline */
	struct words labels;	       /* one for each side, all different */
	size_t nr_sides;

	/* Row by row with each group together, and within a row side by side. */
	struct change *changes;
	size_t nr_changes;
	size_t nr_rows;
	const struct metric *metric; /* of those: the time, or the count */
	/* These are of the other metrics, whose intervals hold together too. */
	struct change *others;
	size_t nr_others;
	struct geomean *geomeans;
	size_t nr_geomeans;
	json_t *reaches; /* for each side: see reach_of_side() */

	enum sampling sampling;
	size_t nr_compared;	/* changes with both times: their intervals hold together at 95% */
	size_t samples_needed;	/* for a change to get an interval */
	double threshold;	/* NAN for counts that were given none */
	bool partial, emulated; /* some side is */
	bool adaptive; /* the pairs were chosen by looking, so the intervals are running ones */
	bool pairs_of_boots;	/* which follow each other, and so share no moment */
	bool in_blocks;		/* verdicts rest on runs that did not alternate */
	struct notices notices; /* its own */
};

#define TALLY_VERDICTS 4

/* What became of the rows of one side. Each is counted once. */
struct tally {
	/* The verdicts, the worst first; then descriptive, failed and not compared. */
	struct {
		const char *name;
		size_t count;
	} at[TALLY_VERDICTS + 3];
	bool is_judged; /* some row has one of those verdicts */
};

/* For two sides or more. A threshold of NAN means that of a saved `ab`, or else the default. */
void comparison_of(struct comparison *comparison, const struct sides *sides, double threshold);
/* Likewise, at its own threshold. One result alone gives no changes. */
void comparison_of_document(struct comparison *comparison, const struct document *doc);
void comparison_free(struct comparison *comparison);

/* The notices for any output. comparison may be NULL; row_names is as for result_notices(). */
void sides_notices(struct notices *all, const struct sides *sides,
		   const struct comparison *comparison, const struct words *row_names);

/* side counts from 1. */
const struct change *comparison_at(const struct comparison *comparison, size_t row, size_t side);
/* NAN where there is no ratio. */
double change_ns(const struct change *change);
/* No commit is to blame for a control, so it fails no check. */
bool change_is_of_control(const struct change *change);
/* Slower, faster, more, fewer or the same. */
bool change_is_settled(const struct change *change);
size_t comparison_nr_with(const struct comparison *comparison, enum verdict verdict);
/* side counts from 1. */
struct tally comparison_tally(const struct comparison *comparison, size_t side);

/* NULL for VERDICT_NONE. */
const char *verdict_name(enum verdict verdict);
/* "pair", "run" or "boot" */
const char *sampling_name(enum sampling sampling);

/* A group is what comes before the first slash. */
size_t group_length(const char *name);
bool same_group(const char *name, const char *other);

/* How much a row of a comparison that is under way has to gain from another pair. */

/*
 * A weight of 1 or more, or 0 once the row is settled and any change in it is known well enough.
 * It only steers the measuring, and no interval depends on its being right.
 */
double row_urgency(const struct row *base, const struct row *row, double threshold,
		   size_t nr_intervals);
