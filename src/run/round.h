/* One round of one row: a fresh worker on every side, taking turns. */
#pragma once

#include "run/effort.h"
#include "run/record.h"
#include "util/rng.h"

/* What is carried from one round of a row to the next. */
struct row_state {
	double op_ns; /* the time of an operation that batches are sized by; 0 before calibration */
	unsigned int futile_repeats; /* in a row, that were disturbed too */
	size_t counter_rounds;	     /* that have been given their counters */
};

struct schedule {
	const struct plan *plan;
	struct document *doc;
	struct row_state *states; /* one for each row */
	struct effort effort;
	int64_t start_ns;
	int home_cpu;	/* where the baseline's agent runs */
	struct rng rng; /* seeds each round's turns, whose number can depend on the speed */
	struct rng row_rng;
	double busy, stolen; /* ticks of the baseline's CPUs */
};

/*
 * A round that other work disturbed is measured again, on all sides.
 * A benchmark that is skipped or fails is recorded as such. This fails only if a side broke or the
 * wait was interrupted, and then no side gains a round.
 */
int time_round(struct schedule *schedule, size_t index, struct error *err);
/* Whether the row has a round that still lacks its counters; the other gives them to the first. */
bool counters_are_due(const struct schedule *schedule, size_t index);
int read_round_counters(struct schedule *schedule, size_t index, struct error *err);

/* The start of a round: every side is started, says what it is, and is checked. */

enum schedule_failure {
	SCHEDULE_BROKEN = -1,  /* a side did not start, or did not last */
	SCHEDULE_REFUSED = -2, /* a side works, but not as the options ask */
};

/* Returns 0 or a failure. The sides are left for the caller to stop either way. */
int greet_sides(struct schedule *schedule, size_t round, struct error *err);
/* The second half of that, for one that has been started for the side with this index. */
int greet_side(struct schedule *schedule, struct side *side, size_t index, size_t round,
	       struct error *err);
int64_t start_timeout_ns(const struct plan *plan, size_t side);

/* Counting. Nothing in it depends on time, so as many guests work at once as there are CPUs. */

/* In place of all rounds. Returns 0 or a failure. */
int count_boots_of_sides(struct schedule *schedule, struct error *err);
/*
 * Has a fresh worker in this guest count a row, and leaves *count NULL if the benchmark gave up.
 * If only its shared lines are wanted, it has two copies. Fails as time_round() does.
 */
int count_row(const struct plan *plan, struct side *guest, size_t index, bool only_shared,
	      struct row *row, json_t **count, struct error *err);
