#include "run/visit.h"

#include "util/clock.h"
#include "util/interrupt.h"
#include "worker/job.h"

#include <math.h>
#include <stdlib.h>

#define LATENCY_NS (40 * NS_PER_MS)
/* An operation this long warms itself up, and is a round by itself. */
#define LONG_OPERATION_NS 20e6
#define LONG_PATIENCE 30
#define MAX_CROWDING 10
#define MAX_STRETCH 8
#define MAX_SHRINK 1.5
/* Untimed steps may make a batch take this many times its length, before it is shortened. */
#define MAX_WALL_SHARE 2

/* A row being measured on one side. A twin is a second lane through the same worker. */
struct lane {
	size_t side, task;
	struct row *row;
	struct round round;
	struct round counted; /* by the worker that has the counters open */
	double op_ns;	      /* the quickest seen in this visit, or NAN */
};

struct visit {
	struct schedule *schedule;
	const struct plan *plan;
	const struct task *task;
	struct lane *lanes; /* the first nr_sides are the task's own */
	size_t nr_lanes;
	size_t *order;
	unsigned int crowding; /* copies for each CPU */
	bool counting;
	struct error *err;
};

static bool alive(const struct lane *lane)
{
	return lane->row->status == ROW_MEASURED;
}

static void abandon(struct visit *visit, size_t side, bool skipped, const char *reason)
{
	for (size_t i = side; i < visit->nr_lanes; i += visit->plan->nr_sides) {
		struct row *row = visit->lanes[i].row;
		/* What has worked before was not missing from this machine. */
		const bool worked = row->nr_rounds || visit->lanes[i].round.nr_batches;

		row_abandon(row, skipped && !worked ? ROW_SKIPPED : ROW_FAILED, reason);
	}
}

static int64_t deadline_ns(const struct visit *visit, const struct lane *lane)
{
	const int64_t patience = visit->task->bench->flags & BENCH_LONG ? LONG_PATIENCE : 1;

	return visit->plan->timeout_ns * patience * (1 + visit->task->copies / 64) *
	       visit->plan->sides[lane->side].launcher->patience;
}

/* Leaves *reply NULL if the benchmark gave up, and fails if the link did. */
static int ask(struct visit *visit, const struct lane *lane, json_t *request, const char *kind,
	       json_t **reply)
{
	const int64_t timeout_ns = deadline_ns(visit, lane);

	json_set_number(request, "timeout_ns", (double)timeout_ns);
	if (visit->plan->tasks[lane->task].follows)
		json_object_set_new(request, "twin", json_true());
	/* The agent's deadline comes first, and it needs time to clean up. */
	*reply = link_ask(&visit->schedule->links[lane->side], request, kind,
			  2 * timeout_ns + 2 * NS_PER_S, visit->err);
	if (!*reply)
		return -1;
	if (!json_text_at(*reply, "reason"))
		return 0;
	if (!interrupted())
		abandon(visit, lane->side, message_is(*reply, "is", "skipped"),
			json_text_at(*reply, "reason"));
	json_decref(*reply);
	*reply = NULL;
	return interrupted() ? -1 : 0;
}

static int nonsense(struct visit *visit, const struct lane *lane)
{
	error_format(visit->err, "the figures sent for %s make no sense", lane->row->name);
	return side_blame(&visit->plan->sides[lane->side], visit->err);
}

static int open_worker(struct visit *visit, struct lane *lane)
{
	const struct task *task = visit->task;
	const int counters = visit->counting ? NR_COUNTERS : !!(task->bench->flags & BENCH_CYCLES);
	json_t *reply;

	TRY(ask(visit, lane,
		json_pack("{ss ss si si}", "do", "open", "bench", task->bench->name, "copies",
			  (int)task->copies, "counters", counters),
		"open", &reply));

	const unsigned int nr_cpus = (unsigned int)message_count(reply, "nr_cpus", MAX_CPUS);

	for (size_t i = lane->side; reply && i < visit->nr_lanes; i += visit->plan->nr_sides) {
		record_opening(visit->lanes[i].row, reply);
		if (nr_cpus && task->copies > nr_cpus) {
			visit->crowding = (task->copies + nr_cpus - 1) / nr_cpus;
			words_add_once(&visit->lanes[i].row->warnings,
				       "there are more copies than CPUs, so times include waiting");
		}
	}
	json_decref(reply);
	return 0;
}

static int note_speed(struct visit *visit, struct lane *lane, const json_t *reply)
{
	const double op_ns = fmax(json_number_at(reply, "elapsed_ns"),
				  json_number_at(reply, "wall_ns") / MAX_WALL_SHARE) /
			     json_number_at(reply, "ops");

	if (!(op_ns > 1e-3 && op_ns < 1e15))
		return nonsense(visit, lane);
	lane->op_ns = fmin(lane->op_ns, op_ns);
	return 0;
}

/*
 * All sides get the same number of operations, since their cost can depend on how many. The fastest
 * side sets it, within what the slowest can bear. One disturbed round must not shrink the next.
 */
static void settle_speed(struct visit *visit)
{
	for (size_t first = 0; first < visit->nr_lanes; first += visit->plan->nr_sides) {
		double *op_ns = &visit->schedule->states[visit->lanes[first].task].op_ns;
		double fastest_ns = NAN, slowest_ns = NAN;

		for (size_t i = first; i < first + visit->plan->nr_sides; i++) {
			fastest_ns = fmin(fastest_ns, visit->lanes[i].op_ns);
			slowest_ns = fmax(slowest_ns, visit->lanes[i].op_ns);
			visit->lanes[i].op_ns = NAN;
		}
		if (!isnan(fastest_ns))
			*op_ns = fmin(fmax(fastest_ns, slowest_ns / MAX_STRETCH),
				      *op_ns > 0 ? MAX_SHRINK * *op_ns : INFINITY);
	}
}

static int calibrate(struct visit *visit, struct lane *lane)
{
	json_t *reply;

	if (visit->schedule->states[lane->task].op_ns > 0)
		return 0;
	TRY(ask(visit, lane, json_pack("{ss}", "do", "calibrate"), "batch", &reply));

	const int ret = reply ? note_speed(visit, lane, reply) : 0;

	json_decref(reply);
	return ret;
}

static json_t *batch_request(const struct visit *visit, const struct lane *lane)
{
	const struct pace *pace = &visit->plan->pace;
	const bool deferred = lane->row->deferred;
	const double op_ns = visit->schedule->states[lane->task].op_ns;
	const double length_ns = (double)(deferred ? pace->deferred_ns : pace->batch_ns);
	const double ops = fmax(ceil(length_ns / op_ns), (double)visit->task->bench->min_ops);
	const double warm_ops = fmax(ops / 4, deferred ? (double)DEFERRED_WARM_NS / op_ns : 0);
	const double warm = op_ns > LONG_OPERATION_NS ? 0 : ceil(warm_ops);

	return json_pack("{ss so so}", "do", "batch", "ops", json_number(ops), "warm",
			 json_number(warm));
}

static json_t *window_request(const struct visit *visit)
{
	const unsigned int flags = visit->task->bench->flags;
	const int64_t crowding = visit->crowding < MAX_CROWDING ? visit->crowding : MAX_CROWDING;
	const int64_t length_ns =
		(flags & BENCH_UNPINNED ? UNPINNED_WINDOW_NS : WINDOW_NS) * crowding;

	return json_pack("{ss sI sI}", "do", "window", "length_ns", (json_int_t)length_ns,
			 "settle_ns", (json_int_t)(length_ns / 4));
}

static int take_turn(struct visit *visit, struct lane *lane)
{
	const bool window = needs_window(visit->task->bench, visit->task->copies);
	json_t *request = window ? window_request(visit) : batch_request(visit, lane);
	json_t *reply;

	if (lane->row->deferred && visit->plan->nr_sides > 1)
		json_object_set_new(request, "drain_rcu", json_true());
	TRY(ask(visit, lane, request, "batch", &reply));
	if (!reply)
		return 0;

	struct round *round = visit->counting ? &lane->counted : &lane->round;
	const int ret = record_batch(lane->row, round, reply) ? nonsense(visit, lane)
							      : note_speed(visit, lane, reply);

	json_decref(reply);
	return ret;
}

static int time_singly(struct visit *visit, struct lane *lane)
{
	const struct task *task = visit->task;
	json_t *reply;

	if (needs_window(task->bench, task->copies) ||
	    (task->bench->flags & (BENCH_REMOTE | BENCH_BATCHED))) {
		words_add_once(&lane->row->warnings,
			       "no latency: its operations cannot be timed one by one");
		return 0;
	}
	TRY(ask(visit, lane,
		json_pack("{ss sI}", "do", "latency", "length_ns", (json_int_t)LATENCY_NS),
		"latency", &reply));

	struct tally *tally = &visit->schedule->states[lane->task].tallies[lane->side];
	const int ret = reply && record_latency(tally, reply) ? nonsense(visit, lane) : 0;

	json_decref(reply);
	return ret;
}

static int close_worker(struct visit *visit, struct lane *lane)
{
	json_t *reply;

	TRY(ask(visit, lane, json_pack("{ss}", "do", "close"), "closed", &reply));
	for (size_t i = lane->side; reply && i < visit->nr_lanes; i += visit->plan->nr_sides)
		record_closing(visit->lanes[i].row, reply);
	json_decref(reply);
	return 0;
}

/* Takes the step in the first count lanes, in a new random order. */
static int in_turn(struct visit *visit, size_t count, int (*step)(struct visit *, struct lane *))
{
	rng_order(&visit->schedule->rng, visit->order, count);
	for (size_t i = 0; i < count; i++)
		if (alive(&visit->lanes[visit->order[i]]))
			TRY(step(visit, &visit->lanes[visit->order[i]]));
	return 0;
}

static unsigned int nr_turns(const struct visit *visit)
{
	const struct pace *pace = &visit->plan->pace;
	const double op_ns = visit->schedule->states[visit->lanes[0].task].op_ns;

	if (op_ns > LONG_OPERATION_NS)
		return 1;
	if (task_is_slow(visit->task))
		return pace->slow_turns;
	/* Operations longer than a batch get fewer turns. */
	return (unsigned int)ceil(pace->turns * fmin(1, 4 * (double)pace->batch_ns / op_ns));
}

static int measure(struct visit *visit)
{
	const struct plan *plan = visit->plan;

	TRY(in_turn(visit, plan->nr_sides, open_worker));
	if (!needs_window(visit->task->bench, visit->task->copies))
		TRY(in_turn(visit, visit->nr_lanes, calibrate));
	settle_speed(visit);

	const int64_t end_ns = now_ns() + plan->loop_ns;

	for (unsigned int turns = nr_turns(visit); turns; turns--)
		TRY(in_turn(visit, visit->nr_lanes, take_turn));
	while (now_ns() < end_ns && alive(&visit->lanes[0]))
		TRY(in_turn(visit, visit->nr_lanes, take_turn));
	settle_speed(visit);
	if (plan->latency)
		TRY(in_turn(visit, visit->nr_lanes, time_singly));
	return in_turn(visit, plan->nr_sides, close_worker);
}

/* Open counters make every fork and switch dearer, so their worker's times are not kept. */
static int count_events(struct visit *visit)
{
	visit->counting = true;
	TRY(in_turn(visit, visit->plan->nr_sides, open_worker));
	TRY(in_turn(visit, visit->nr_lanes, take_turn));
	TRY(in_turn(visit, visit->plan->nr_sides, close_worker));
	for (size_t i = 0; i < visit->nr_lanes; i++)
		record_counts(&visit->lanes[i].round, &visit->lanes[i].counted);
	return 0;
}

int visit_task(struct schedule *schedule, size_t task, struct error *err)
{
	const struct plan *plan = schedule->plan;
	const size_t twin = plan->tasks[task].twin;
	const size_t nr_lanes = plan->nr_sides * (twin == task ? 1 : 2);
	struct lane *lanes = xcalloc(nr_lanes, sizeof(*lanes));
	size_t *order = xcalloc(nr_lanes, sizeof(*order));
	struct visit visit = { schedule, plan, &plan->tasks[task], lanes, nr_lanes, order, 1,
			       false,	 err };

	for (size_t i = 0; i < nr_lanes; i++) {
		const bool own = i < plan->nr_sides;

		lanes[i].side = own ? i : i - plan->nr_sides;
		lanes[i].task = own ? task : twin;
		lanes[i].row = &schedule->doc->results[lanes[i].side].rows[lanes[i].task];
		lanes[i].op_ns = NAN;
	}

	const int ret = measure(&visit) ?: plan->counters ? count_events(&visit) : 0;

	for (size_t i = 0; i < nr_lanes; i++) {
		if (!ret && alive(&lanes[i]))
			*row_add_round(lanes[i].row) = lanes[i].round;
		else
			round_free(&lanes[i].round);
		round_free(&lanes[i].counted);
	}
	free(order);
	free(lanes);
	return ret;
}
