#include "run/round.h"

#include "result/metrics.h"
#include "util/clock.h"
#include "util/spawn.h"
#include "worker/row.h"

#include <math.h>
#include <stdlib.h>

/* An operation this long warms itself up, and is a round by itself. */
#define LONG_OPERATION_NS 20e6
#define MAX_CROWDING 10
#define MAX_STRETCH 8
#define MAX_SHRINK 1.5
/* Untimed steps may make a batch take this many times its length, before it is shortened. */
#define MAX_WALL_SHARE 2
/* After so many, the machine is taken to be busy for good. */
#define MAX_FUTILE_REPEATS 2
/* getpid is timed for this share of a batch, just before it. */
#define REFERENCE_SHARE 0.3
#define SAMPLE_PERIOD_NS 50e3
/* An emulated interrupt takes that much longer. */
#define EMULATED_STRETCH 5
/* The ring is read only between runs. */
#define MOST_SAMPLES_OF_A_RUN 1000

/* A row while it is being measured on one side. Its twin is another, in the same worker. */
struct live_row {
	size_t side, index; /* in the plan */
	struct row *saved;
	struct round round;
	double op_ns; /* the quickest seen in this round, or NAN */
	bool uncountable;
};

/* Each is made by workers of its own. */
enum pass {
	PASS_TIMES,
	PASS_LATENCY, /* only where the times come from a window that one copy would not need */
	PASS_COUNTERS,
	PASS_PROFILE,
};

struct live_round {
	struct schedule *schedule;
	const struct plan *plan;
	const struct planned_row *planned;
	struct live_row *rows; /* the first nr_sides are the row's own */
	size_t nr_rows;
	size_t *order;
	unsigned int crowding; /* copies for each CPU */
	struct rng rng;
	enum pass pass;
	struct error *err;
};

static bool alive(const struct live_row *row)
{
	return row->saved->status == ROW_MEASURED && !row->uncountable;
}

static void abandon(struct live_round *live, size_t side, const json_t *reply)
{
	for (size_t i = side; i < live->nr_rows; i += live->plan->nr_sides) {
		struct row *saved = live->rows[i].saved;

		/* A seccomp filter may forbid counters, and that takes nothing from the times. */
		if (reply_is(reply, WIRE_SKIPPED) && live->pass == PASS_COUNTERS) {
			live->rows[i].uncountable = true;
			saved->counters_missing = saved->counters_missing ?: json_object();
			json_set_text(saved->counters_missing, "cycles",
				      json_text_at(reply, "reason"));
			continue;
		}
		record_refusal(saved, reply, saved->nr_rounds || live->rows[i].round.nr_batches);
	}
}

/* Leaves *reply NULL if the benchmark gave up, and fails if the side did. */
static int ask(struct live_round *live, const struct live_row *row, json_t *request,
	       const char *kind, json_t **reply)
{
	const int64_t timeout_ns = plan_deadline_ns(live->plan, live->planned, row->side);

	json_set_number(request, "timeout_ns", (double)timeout_ns);
	if (live->plan->rows[row->index].follows)
		json_object_set_new(request, "twin", json_true());
	/* The agent's deadline comes first, and it needs time to clean up. */
	*reply = side_ask(&live->plan->sides[row->side], request, kind,
			  2 * timeout_ns + 2 * NS_PER_S, live->err);
	if (!*reply)
		return -1;
	if (!json_text_at(*reply, "reason"))
		return 0;
	if (!interrupted())
		abandon(live, row->side, *reply);
	json_decref(*reply);
	*reply = NULL;
	return interrupted() ? -1 : 0;
}

static int nonsense(struct live_round *live, const struct live_row *row)
{
	error_format(live->err, "the figures sent for %s make no sense", row->saved->name);
	return side_blame(&live->plan->sides[row->side], live->err);
}

static int open_worker(struct live_round *live, struct live_row *row)
{
	const struct planned_row *planned = live->planned;
	const int counters = live->pass != PASS_COUNTERS ? 0
			     : live->plan->counters	 ? NR_COUNTERS
							 : 1;
	json_t *request = REQUEST(
		WIRE_OPEN, "si sb si sb", "copies", (int)planned->tasks.count, "threaded",
		planned->tasks.threaded, "counters", counters, "window",
		planned->window && (live->pass == PASS_TIMES || live->pass == PASS_COUNTERS));
	json_t *reply;

	bench_to_message(request, planned->bench);
	TRY(ask(live, row, request, WIRE_OPEN, &reply));

	const unsigned int nr_cpus = (unsigned int)message_count(reply, "nr_cpus", MAX_CPUS);

	for (size_t i = row->side; reply && i < live->nr_rows; i += live->plan->nr_sides) {
		record_opening(live->rows[i].saved, reply);
		if (nr_cpus && planned->tasks.count > nr_cpus) {
			live->crowding = (planned->tasks.count + nr_cpus - 1) / nr_cpus;
			notices_add(&live->rows[i].saved->notices, "crowded",
				    "there are more tasks than CPUs, so times include waiting");
		}
	}
	json_decref(reply);
	return 0;
}

static int note_speed(struct live_round *live, struct live_row *row, const json_t *reply)
{
	const double op_ns = fmax(json_number_at(reply, "elapsed_ns"),
				  json_number_at(reply, "wall_ns") / MAX_WALL_SHARE) /
			     json_number_at(reply, "ops");

	if (!(op_ns > 1e-3 && op_ns < 1e15))
		return nonsense(live, row);
	row->op_ns = fmin(row->op_ns, op_ns);
	return 0;
}

/*
 * All sides get the same number of operations, since their cost can depend on how many. The fastest
 * side sets it, within what the slowest can bear. One disturbed round must not shrink the next.
 */
static void settle_speed(struct live_round *live)
{
	for (size_t first = 0; first < live->nr_rows; first += live->plan->nr_sides) {
		double *op_ns = &live->schedule->states[live->rows[first].index].op_ns;
		double fastest_ns = NAN, slowest_ns = NAN;

		for (size_t i = first; i < first + live->plan->nr_sides; i++) {
			fastest_ns = fmin(fastest_ns, live->rows[i].op_ns);
			slowest_ns = fmax(slowest_ns, live->rows[i].op_ns);
			live->rows[i].op_ns = NAN;
		}
		if (!isnan(fastest_ns))
			*op_ns = fmin(fmax(fastest_ns, slowest_ns / MAX_STRETCH),
				      *op_ns > 0 ? MAX_SHRINK * *op_ns : INFINITY);
	}
}

static int calibrate(struct live_round *live, struct live_row *row)
{
	json_t *reply;

	if (live->schedule->states[row->index].op_ns > 0)
		return 0;
	TRY(ask(live, row, REQUEST(WIRE_CALIBRATE, ""), WIRE_BATCH, &reply));

	const int ret = reply ? note_speed(live, row, reply) : 0;

	json_decref(reply);
	return ret;
}

static double batch_ops(const struct live_round *live, const struct live_row *row)
{
	const struct pace *pace = &live->plan->pace;
	const double length_ns =
		(double)(row->saved->deferred ? pace->deferred_ns : pace->batch_ns);

	return fmax(ceil(length_ns / live->schedule->states[row->index].op_ns),
		    (double)live->planned->bench->min_ops);
}

static json_t *batch_request(const struct live_round *live, const struct live_row *row)
{
	const bool deferred = row->saved->deferred;
	const double op_ns = live->schedule->states[row->index].op_ns, ops = batch_ops(live, row);
	const double warm_ops = fmax(ops / 4, deferred ? (double)DEFERRED_WARM_NS / op_ns : 0);
	const double warm = op_ns > LONG_OPERATION_NS ? 0 : ceil(warm_ops);

	return REQUEST(WIRE_BATCH, "so so", "ops", json_number(ops), "warm", json_number(warm));
}

static json_t *window_request(const struct live_round *live)
{
	const int64_t crowding = live->crowding < MAX_CROWDING ? live->crowding : MAX_CROWDING;
	const int64_t length_ns = row_window_ns(live->planned) * crowding;

	return REQUEST(WIRE_WINDOW, "sI sI", "length_ns", (json_int_t)length_ns, "settle_ns",
		       (json_int_t)(length_ns / 4));
}

static int take_turn(struct live_round *live, struct live_row *row)
{
	const struct plan *plan = live->plan;
	const bool window = live->planned->window;
	json_t *request = window ? window_request(live) : batch_request(live, row);
	json_t *reply;

	if (row->saved->deferred && plan->nr_sides > 1)
		json_object_set_new(request, "drain_rcu", json_true());
	/* Sides that take turns are each other's reference. */
	if (plan->nr_sides == 1 && !plan->loop_ns && live->pass == PASS_TIMES)
		json_set_number(request, "reference_ns",
				ceil(REFERENCE_SHARE * (double)plan->pace.batch_ns));
	TRY(ask(live, row, request, WIRE_BATCH, &reply));
	if (!reply)
		return 0;

	const int ret = record_batch(row->saved, &row->round, reply) ? nonsense(live, row)
								     : note_speed(live, row, reply);

	json_decref(reply);
	return ret;
}

static int time_singly(struct live_round *live, struct live_row *row)
{
	const struct planned_row *planned = live->planned;
	json_t *reply;

	if (needs_window(planned->bench, planned->tasks) ||
	    (planned->bench->flags & (BENCH_REMOTE | BENCH_BATCHED))) {
		notices_add(&row->saved->notices, "no-latency",
			    "no latency: its operations cannot be timed one by one");
		return 0;
	}
	TRY(ask(live, row, REQUEST(WIRE_LATENCY, "sI", "length_ns", (json_int_t)LATENCY_NS),
		WIRE_LATENCY, &reply));

	const int ret = reply && record_latency(&row->round, reply) ? nonsense(live, row) : 0;

	json_decref(reply);
	return ret;
}

static int take_profile(struct live_round *live, struct live_row *row)
{
	const double op_ns = live->schedule->states[row->index].op_ns;
	const bool emulated = live->plan->sides[row->side].emulated;
	json_t *request = batch_request(live, row), *reply;

	json_set_text(request, "do", WIRE_PROFILE);
	json_set_number(request, "length_ns",
			(double)PROFILE_NS * (emulated ? EMULATED_STRETCH : 1));
	json_set_number(request, "period_ns",
			fmax(SAMPLE_PERIOD_NS * (emulated ? EMULATED_STRETCH : 1),
			     op_ns * json_number_at(request, "ops") / MOST_SAMPLES_OF_A_RUN));
	TRY(ask(live, row, request, WIRE_PROFILE, &reply));
	if (reply)
		record_profile(row->saved, &row->round, reply);
	json_decref(reply);
	return 0;
}

static int close_worker(struct live_round *live, struct live_row *row)
{
	json_t *reply;

	TRY(ask(live, row, REQUEST(WIRE_CLOSE, ""), WIRE_CLOSED, &reply));
	if (!row->side) {
		live->schedule->busy += (double)message_count(reply, "busy", 1L << 52);
		live->schedule->stolen += (double)message_count(reply, "stolen", 1L << 52);
	}
	for (size_t i = row->side; reply && i < live->nr_rows; i += live->plan->nr_sides)
		record_closing(live->rows[i].saved,
			       live->pass == PASS_TIMES ? &live->rows[i].round : NULL, reply);
	json_decref(reply);
	return 0;
}

/* Takes the step in the first count rows, in a new random order. */
static int in_turn(struct live_round *live, size_t count,
		   int (*step)(struct live_round *, struct live_row *))
{
	rng_order(&live->rng, live->order, count);
	for (size_t i = 0; i < count; i++)
		if (alive(&live->rows[live->order[i]]))
			TRY(step(live, &live->rows[live->order[i]]));
	return 0;
}

static unsigned int nr_turns(const struct live_round *live)
{
	const struct pace *pace = &live->plan->pace;
	const double op_ns = live->schedule->states[live->rows[0].index].op_ns;

	if (op_ns > LONG_OPERATION_NS)
		return 1;
	if (row_is_slow(live->planned))
		return pace->slow_turns;

	/* Batches that cannot be as short as planned get fewer turns. */
	const double least_ns = op_ns * fmax(1, (double)live->planned->bench->min_ops);

	return (unsigned int)ceil(pace->turns * fmin(1, 4 * (double)pace->batch_ns / least_ns));
}

static bool needs_latency_pass(const struct live_round *live)
{
	return live->planned->window && !needs_window(live->planned->bench, live->planned->tasks);
}

static int measure(struct live_round *live)
{
	const struct plan *plan = live->plan;

	TRY(in_turn(live, plan->nr_sides, open_worker));
	if (!live->planned->window)
		TRY(in_turn(live, live->nr_rows, calibrate));
	settle_speed(live);

	const int64_t end_ns = now_ns() + plan->loop_ns;

	for (unsigned int turns = nr_turns(live); turns; turns--)
		TRY(in_turn(live, live->nr_rows, take_turn));
	while (now_ns() < end_ns && alive(&live->rows[0]))
		TRY(in_turn(live, live->nr_rows, take_turn));
	settle_speed(live);
	if (plan->latency && !needs_latency_pass(live))
		TRY(in_turn(live, live->nr_rows, time_singly));
	return in_turn(live, plan->nr_sides, close_worker);
}

static int extra_pass(struct live_round *live, enum pass pass,
		      int (*step)(struct live_round *, struct live_row *))
{
	live->pass = pass;
	TRY(in_turn(live, live->plan->nr_sides, open_worker));
	TRY(in_turn(live, live->nr_rows, step));
	return in_turn(live, live->plan->nr_sides, close_worker);
}

static bool is_disturbed(const struct live_round *live)
{
	for (size_t i = 0; i < live->nr_rows; i++)
		if (alive(&live->rows[i]) && live->rows[i].round.waiting >= DISTURBED)
			return true;
	return false;
}

static int measure_undisturbed(struct live_round *live)
{
	unsigned int *futile = &live->schedule->states[live->rows[0].index].futile_repeats;
	const struct rng same_turns = live->rng;

	TRY(measure(live));
	if (is_disturbed(live) && *futile < MAX_FUTILE_REPEATS && !live->plan->loop_ns) {
		for (size_t i = 0; i < live->nr_rows; i++) {
			round_free(&live->rows[i].round);
			live->rows[i].saved->repeats += alive(&live->rows[i]);
		}
		live->rng = same_turns;
		TRY(measure(live));
	}
	*futile = is_disturbed(live) ? *futile + 1 : 0;
	return 0;
}

static int make_passes(struct live_round *live)
{
	const char *no_profile = live->planned->tasks.count > 1
					 ? "only a single copy can be sampled"
				 : live->planned->bench->flags & BENCH_ENDLESS
					 ? "its loop never ends; try 'perf record syscost loop'"
					 : NULL;

	TRY(measure_undisturbed(live));
	if (live->plan->latency && needs_latency_pass(live))
		TRY(extra_pass(live, PASS_LATENCY, time_singly));
	if (live->plan->profile && !no_profile)
		TRY(extra_pass(live, PASS_PROFILE, take_profile));
	for (size_t i = 0; live->plan->profile && no_profile && i < live->nr_rows; i++)
		notices_add(&live->rows[i].saved->notices, NOTICE_NO_PROFILE, "no profile: %s",
			    no_profile);
	for (struct live_row *row = live->rows; row < live->rows + live->nr_rows; row++) {
		if (!alive(row))
			continue;
		*row_add_round(row->saved) = row->round;
		row->round = (struct round){ 0 };
	}
	return 0;
}

/* Open counters make every fork and switch dearer, so their worker's times are not kept. */
static int make_counters_pass(struct live_round *live)
{
	size_t *counted = &live->schedule->states[live->rows[0].index].counter_rounds;
	bool any = live->plan->counters;

	TRY(extra_pass(live, PASS_COUNTERS, take_turn));
	for (struct live_row *row = live->rows; row < live->rows + live->nr_rows; row++) {
		any |= row->round.counters != NULL;
		if (*counted < row->saved->nr_rounds)
			record_counters(&row->saved->rounds[*counted], &row->round);
	}
	/* Where there is no cycle counter, it is enough to have found that out once. */
	*counted = any || *counted ? *counted + 1 : SIZE_MAX;
	return 0;
}

static int round_with(struct schedule *schedule, size_t index, int (*passes)(struct live_round *),
		      struct error *err)
{
	const struct plan *plan = schedule->plan;
	const size_t twin = plan->rows[index].twin;
	const size_t nr_rows = plan->nr_sides * (twin == index ? 1 : 2);
	AUTO_FREE struct live_row *rows = xcalloc(nr_rows, sizeof(*rows));
	AUTO_FREE size_t *order = xcalloc(nr_rows, sizeof(*order));
	struct live_round live = {
		.schedule = schedule,
		.plan = plan,
		.planned = &plan->rows[index],
		.rows = rows,
		.nr_rows = nr_rows,
		.order = order,
		.crowding = 1,
		.rng = { rng_next(&schedule->rng) },
		.err = err,
	};

	for (size_t i = 0; i < nr_rows; i++) {
		const bool own = i < plan->nr_sides;

		rows[i].side = own ? i : i - plan->nr_sides;
		rows[i].index = own ? index : twin;
		rows[i].saved = &schedule->doc->results[rows[i].side].rows[rows[i].index];
		rows[i].op_ns = rows[i].round.waiting = NAN;
	}

	const int ret = passes(&live);

	for (size_t i = 0; i < nr_rows; i++)
		round_free(&rows[i].round);
	return ret;
}

int time_round(struct schedule *schedule, size_t index, struct error *err)
{
	return round_with(schedule, index, make_passes, err);
}

bool counters_are_due(const struct schedule *schedule, size_t index)
{
	const struct plan *plan = schedule->plan;
	const struct planned_row *planned = &plan->rows[index];
	const size_t counted = schedule->states[index].counter_rounds;
	bool due = false;

	/* Counting comes after all timing, when a budget is spent. */
	if (planned->follows || plan->loop_ns || plan->pace.budget_ns ||
	    !(plan->counters || (planned->bench->flags & BENCH_CYCLES)))
		return false;
	for (size_t side = 0; side < plan->nr_sides; side++)
		due |= counted < schedule->doc->results[side].rows[index].nr_rounds;
	return due;
}

int read_round_counters(struct schedule *schedule, size_t index, struct error *err)
{
	return round_with(schedule, index, make_counters_pass, err);
}
