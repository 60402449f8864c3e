/* The result model. Numbers that are not known are NAN, strings and JSON values NULL. */
#pragma once

#include "stats/stats.h"
#include "util/notices.h"
#include "util/tasks.h"

#define RESULT_VERSION 1

enum row_status {
	ROW_MEASURED,
	ROW_SKIPPED,
	ROW_FAILED,
};

/* With copies, a batch is one shared window, and ops is their sum inside it. Both are > 0. */
struct batch {
	double ops;
	double elapsed_ns;
	double getpid_ns; /* of one call, just before it */
};

/* What one fresh process measured. */
struct round {
	struct batch *batches;
	size_t nr_batches;
	json_t *counters; /* {"cycles": N, ...}, for as many operations as the batches hold */
	json_t *latency;  /* {"buckets": [places in the row's histogram], "counts": [...]} */
	json_t *profile;  /* see profiles.h */
	json_t *sharing;  /* of a window: {"idle", "slowest_ops_per_s", "fastest_ops_per_s"} */
	double waiting;	  /* the share of its CPUs' time that went to other work */
	double *merged;	  /* where it stands for a run or a boot: the value of each metric */
};

struct row {
	char *name;
	struct tasks tasks;
	unsigned int run; /* which run of an imported report, from 1; else 0 */
	enum row_status status;
	char *reason;

	/* Set by row_summarise(); a row without rounds keeps what it was given. */
	double ns_per_op;	    /* as one copy sees it */
	double low, high;	    /* 95% interval of ns_per_op; NAN below 6 rounds */
	double ops_per_s;	    /* summed over copies */
	struct estimate per_getpid; /* its price in calls of getpid */

	struct round *rounds;
	size_t nr_rounds;
	unsigned int repeats;	   /* rounds that were disturbed, and measured again */
	size_t nr_runs, nr_failed; /* of a merged row: the runs that have it, and that failed */
	bool deferred; /* a round counts total time over total work, not its median batch */

	bool control; /* it never enters the kernel */
	bool aside;   /* geometric means leave it out */
	char *calls;  /* as in struct bench, like the next five */
	char *unit;
	double work;
	char *part;
	unsigned int parts;
	char *twin; /* that row's rounds and batches pair with this one's */

	char *source;		  /* of a user's own: the hash of its file, or its command */
	char *method;		  /* "batches" or "window" */
	char *cpus;		  /* "1", "0-3" */
	bool uses_files;	  /* so the result's file system bears on it */
	double tsc_ghz;		  /* set where the row is to be shown in cycles or TSC ticks */
	json_t *facts;		  /* {"switches_per_op": 2.0, "version": "3.40.1"} */
	json_t *counters_missing; /* {"cycles": "why there is no such counter"} */
	/* {"timer_ns": N, "max_ns": N, "histogram": [[from_ns, to_ns, count], ...]}, ascending */
	json_t *latency;
	json_t *count; /* in a counted result, in place of rounds and times: see counts.h */
	struct notices notices;
};

struct steadiness {
	double ns; /* the median over all rounds of all rows; NAN if it was not timed */
	double low_ns, high_ns; /* the 10th and the 90th percentile */
	double slow_share;	/* of those rounds */
};

struct result {
	char *label;
	char *started;	    /* "2018-01-04T09:00:00Z" */
	char *command;	    /* that measured it, quoted for a shell and without private names */
	json_t *tool;	    /* {"version", "compiler", "libc"} */
	json_t *host;	    /* from host_describe() */
	json_t *filesystem; /* from host_filesystem() */
	json_t *side;  /* how the workers were started: {"wrap", "with", "kernel", "append", ...} */
	json_t *code;  /* of a counted kernel: see code.h */
	json_t *patch; /* if syscost has built that: see patch.h */
	json_t *imported; /* what an imported report said besides its figures: {"format", "runs"} */
	json_t *pace;	  /* {"batch_ms", "deferred_ms"} */
	double seed;
	double budget_s;
	bool adaptive;		      /* rows got their rounds by what the earlier ones showed */
	bool partial;		      /* interrupted: it holds the rounds that finished */
	bool emulated;		      /* measured under TCG: the times show direction only */
	bool counted;		      /* it holds instruction counts, and no times */
	struct steadiness steadiness; /* set by result_summarise() */
	struct notices notices; /* about this measurement; the host and the rows have their own */
	struct row *rows;
	size_t nr_rows;
};

/*
 * What a file holds: one result, or the sides of an interleaved comparison. Sides have the same
 * rows in the same order, and where both measured a row, its rounds and batches pair by position.
 */
struct document {
	struct result *results;
	size_t nr_results;
	bool paired;
	json_t *timed;	  /* after a count: the comparison of times, without its sides */
	bool series;	  /* each side is compared with the one before */
	double threshold; /* of a comparison, as a fraction: 0.01 */
};

/* Each returns a new, empty element, valid until the next is added beside it. */
struct result *document_add_result(struct document *doc);
/* Once it has a host, which may be an emulator that syscost did not start. */
void result_note_emulation(struct result *result);
struct row *result_add_row(struct result *result, const char *name, struct tasks tasks);
struct round *row_add_round(struct row *row);
void round_add_batch(struct round *round, double ops, double elapsed_ns);

/* Moves all the results, and leaves the other document empty. */
void document_take_results(struct document *doc, struct document *from);

/* Marks the row skipped or failed, and drops its rounds and figures. */
void row_abandon(struct row *row, enum row_status status, const char *reason);
/* Computes the row's figures from its rounds. */
void row_summarise(struct row *row);
double round_ns_per_op(const struct row *row, const struct round *round);
double batch_ns_per_op(const struct row *row, struct batch batch);
/* The medians of its batches; NAN unless getpid was timed beside them. */
double round_getpid_ns(const struct round *round);
double round_per_getpid(const struct row *row, const struct round *round);
struct batch round_total(const struct round *round);
/* For arithmetic: 1 where the number is not known. */
double row_tasks(const struct row *row);
/* False for NULL, and for a row that was skipped, failed or never reached. */
bool row_has_time(const struct row *row);
/* Likewise, but a count will do. */
bool row_has_figure(const struct row *row);
/* Whether each of its rounds stands for a whole run or boot. */
bool row_is_merged(const struct row *row);
/* Rows of --command are this and a number. Their source is the command. */
#define COMMAND_ROWS "command/"
bool row_is_command(const struct row *row);

const struct row *result_find_row(const struct result *result, const char *name,
				  struct tasks tasks);
/* Whether its sides took turns, and were not just saved together. */
bool document_has_pairs(const struct document *doc);
bool document_has_row(const struct document *doc, enum row_status status);
const char *row_status_name(enum row_status status);
/* Why a row, or NULL, has no time: "skipped", "failed", "not reached" or "missing". */
const char *row_absence(const struct row *row);

/* New strings. "pipe/throughput x4" for four copies, and "pipe/throughput t4" for four threads. */
char *row_title(const char *name, struct tasks tasks);
/* "with close" for a syscall/NAME row that times more than NAME, else NULL. */
char *row_partners(const struct row *row);
/* Says in a few words that it is partial or emulated. NULL if it is neither. */
const char *banner_tag(bool partial, bool emulated);

/* A new string: the result's label, or else "side 2" for index 1. */
char *result_side_label(const struct result *result, size_t index);
/* Numbers those that are equal by their place: "none #1", "none #2". */
void labels_make_distinct(struct words *labels);
/* Adds the labels of the sides, all different. */
void document_labels(struct words *labels, const struct document *doc);

void round_free(struct round *round);
void document_free(struct document *doc);
