/* What to measure, on which sides, and for how long. */
#pragma once

#include "run/side.h"
#include "util/clock.h"
#include "util/tasks.h"
#include "worker/registry.h"

/* One row of the table. */
struct planned_row {
	const struct bench *bench;
	struct tasks tasks;
	size_t twin;  /* the row that takes turns with this one in its process; itself if none */
	bool window;  /* it is timed through a shared window, and not in batches */
	bool follows; /* it is such a twin, and is not visited on its own */
	/* Of a count with one task: when it also gets the lines that two copies share. */
	enum {
		PAIRED_NEVER,
		PAIRED_IF_REACHING,
		PAIRED_ALWAYS
	} paired;
};

/* Deferred rows and windows are slow: a round of one costs about ten of any other row. */
struct pace {
	size_t rounds;
	size_t slow_rounds; /* how many of them slow rows take part in */
	unsigned int turns; /* batches in a round */
	unsigned int slow_turns;
	int64_t batch_ns;
	int64_t deferred_ns; /* the batch of a deferred row */
	/*
	 * Rows leave as they settle, so the rounds are only the most, and the intervals allow for
	 * it.
	 */
	bool adaptive;
	int64_t budget_ns; /* if set, it ends within this time, and rows share that by their doubt
			    */
};

/* Long enough for the RCU work of the first operations to come due, and so to keep coming. */
#define DEFERRED_WARM_NS (16 * NS_PER_MS)
#define LATENCY_NS (40 * NS_PER_MS)
#define PROFILE_NS (100 * NS_PER_MS)

struct plan {
	struct side *sides;
	size_t nr_sides;
	struct planned_row *rows;
	size_t nr_rows;
	size_t intervals_per_row; /* 0 for one for each side beyond the baseline */
	struct pace pace;
	uint64_t seed;
	int64_t timeout_ns;
	int64_t loop_ns; /* if set, a round's turns go on for this long */
	bool counting;	 /* instructions, in place of timing */
	bool apart;	 /* the sides are on several machines, and take no turns */
	bool counters;
	bool latency;
	bool profile;
};

/* Adds a row unless the plan has it, and one for its twin. */
void plan_add_row(struct plan *plan, const struct bench *bench, struct tasks tasks);
/* Drops the rows whose character is not '1'. The pace stays that of the whole plan. */
int plan_keep_rows(struct plan *plan, const char *wanted, struct error *err);
/* How many intervals the table of times will have or, if that is more, the one of metrics. */
size_t plan_comparisons(const struct plan *plan, bool of_metrics);
bool row_is_slow(const struct planned_row *row);
int64_t row_window_ns(const struct planned_row *row);
/* Slow rows' rounds are spread evenly over the run, starting with the first. */
bool plan_takes_row(const struct plan *plan, const struct planned_row *row, size_t round);
/* How long the worker of a row on a side may take over one request. */
int64_t plan_deadline_ns(const struct plan *plan, const struct planned_row *row, size_t side);
void plan_free(struct plan *plan);

/* How many rounds and batches a plan gets. */

#define MAX_ROUNDS 10000

/* From the rows and sides alone. */
void plan_choose_pace(struct plan *plan, bool quick);
/* After that, either of these: so many rounds for every row, or as many as fit in a time. */
void plan_fix_rounds(struct plan *plan, size_t rounds);
void plan_set_budget(struct plan *plan, int64_t budget_ns);

/* Roughly how long the rounds of a saved row took, with all that was not timed. */
double row_took_ns(const struct row *row);
