/* The runs of a directory in order of time, each row's figures in them, and their steps. */
#pragma once

#include "analysis/metrics/rules.h"
#include "analysis/runs.h"
#include "result/counts.h"
#include "stats/steps.h"

#define MAX_HISTORY_RUNS 20000

struct history_run {
	char *path;
	const struct result *head; /* without its rows; set by history_order() */
	double started_s;	   /* since 1970; NAN where the runs go by their names */
	size_t arrival;
	size_t series;
	size_t place, nr_later; /* in its series */
};

/* What one run says of one row. */
struct point {
	struct estimate figure; /* ns or instructions; NAN unless the row was measured */
	unsigned int run;
	unsigned int form; /* the row of history->forms that has its conditions */
	enum row_status status;
	bool disturbed;
	float boots, placement;	 /* of a count */
	struct estimate *events; /* its costly ones */
	json_t *shared;		 /* its shared lines, or NULL */
};

/* A row, in the runs of one series in which it did the same work. */
struct track {
	const char *name;
	struct tasks tasks;
	bool control, ignored;
	const char *series; /* its label; NULL if there is only one */
	size_t work;	    /* the first run to arrive with the same pace, compiler and so on */
	size_t form;	    /* the last to be added */
	struct point *points;
	size_t nr_points;
	bool judged; /* it has enough runs */
	bool drifts;
	char *reason; /* for the last failure or skip to arrive */
};

/* What --fail-on makes of a step, or of a row that fails. */
enum step_status {
	STEP_HARMLESS, /* it is down, in a control, or of a count within the threshold */
	STEP_OPEN,
	STEP_UNDONE,
	STEP_ACCEPTED,
	STEP_OLD,
	STEP_IGNORED,
};

struct step {
	const struct track *track;
	size_t run;		 /* the first after it */
	size_t earliest, latest; /* runs that could also be the first */
	size_t first, last;	 /* of the runs that its two levels are taken from */
	size_t previous,
		next; /* the runs of the track before it, and after "run" if there is one */
	const struct count_event_names *event; /* what stepped, unless that is the total */
	json_t *functions, *causes;	       /* of a count, as in a change; NULL if not known */
	json_t *shared;			       /* the difference, if shared lines stepped */
	double before, after;
	struct estimate ratio;
	/* [{"name", "key", "topic", "before", "after"}] */
	json_t *conditions;
	bool by_machine; /* the kernel is known, and at most the boot changed */
	enum step_status status;
};

enum failure_kind {
	FAILURE_FAILED,
	FAILURE_SKIPPED,
	FAILURE_MISSING,
	FAILURE_INTERMITTENT,
	NR_FAILURE_KINDS,
};

extern const struct failure_names {
	const char *key, *title, *deed; /* "failed", "Failing", "begun to fail" */
} failure_names[NR_FAILURE_KINDS];

/* A row that had a figure, and from this run on no longer has one reliably. */
struct failure {
	const struct track *track;
	size_t run;
	enum step_status status;
	enum failure_kind kind;
};

struct history_policy {
	double threshold; /* a fraction */
	size_t recent;	  /* so many of a row's last runs */
	size_t accepted;  /* so many of the first runs */
};

struct history {
	char *label;
	const struct metric *metric; /* of its runs */
	struct history_run *runs;
	size_t nr_runs, nr_left_out;
	size_t nr_future;    /* left out for their dates */
	struct words series; /* the labels of those that alternate; none if there is only one */
	struct track *tracks;
	size_t nr_tracks;

	struct history_policy policy;
	struct step *steps; /* by run, and in a run the largest first */
	size_t nr_steps;
	struct failure *failures;
	size_t nr_failures;
	struct notices notices; /* each has its scope */

	struct document heads; /* in order of arrival */
	struct document forms; /* one result, with a row for each set of conditions met */
	struct fingerprints seen;
	json_t *tracks_by_key;
};

#define AUTO_HISTORY AUTO(history_free) struct history

/* The runs of one directory or of some files, not yet judged. Leaves nothing if it fails. */
int history_load(struct history *history, const struct words *paths, struct error *err);
/* Keeps what it needs of the run. Start from a zeroed history with a label. */
int history_add(struct history *history, const char *path, const struct result *run,
		struct error *err);
/* Once all are added. */
void history_order(struct history *history);
void history_judge(struct history *history, struct history_policy policy);
void history_free(struct history *history);

/* How many runs there are up to and with the one of this file or day. */
int history_runs_until(const struct history *history, const char *text, size_t *count,
		       struct error *err);
/* The row without its figures. */
const struct row *history_form(const struct history *history, size_t form);
/* A new string: the row, and its series if there are several. */
char *track_title(const struct track *track);
/* The function that moved most, the way that the step went. NULL if that is not known. */
const char *step_culprit(const struct step *step);
const char *run_file_name(const struct history_run *run);
/* track is NULL for one about the files. */
PRINTF(4)
void history_notice(struct history *history, const struct track *track, const char *code,
		    const char *format, ...);
/* Counts a file that is no part of the series, and says why. */
PRINTF(2) void history_leave_out(struct history *history, const char *format, ...);

/* Within this folder. */

#define CAUSES (OTHER_MACHINE | OTHER_KERNEL | OTHER_SETTING)
#define OF_TOTAL NR_EVENTS

/* For runs in order: gives each its series, and divides the tracks accordingly. */
void history_part_series(struct history *history);
/* For qsort(). */
int points_by_run(const void *a, const void *b);
/* And of one series. */
bool tracks_are_of_one_row(const struct track *a, const struct track *b);
/* Of something bad that began "age" runs of the track before its last, or as early as that run. */
enum step_status history_status(const struct history *history, const struct track *track,
				size_t age, size_t earliest);
/* Adds the failure of the track's row, if it has one and goes on in no other track. */
void history_find_failure(struct history *history, const struct track *track);
/*
 * Like steps_find() of logarithms, for the points of one track: in an event, or with OF_TOTAL in
 * the instructions. False if it cannot judge them.
 */
bool count_steps_find(struct series *series, const struct history *history,
		      const struct point *const *points, enum count_event event);
/* Adds the steps in the shared lines of a track. */
void shared_steps_find(struct history *history, const struct track *track);
/* Gives a step its conditions, from the points on either side. */
void step_find_cause(struct step *step, const struct history *history, const struct point *before,
		     const struct point *after);
/* Reads the runs on either side of each step again, for the functions that changed. */
void count_steps_blame(struct history *history);
