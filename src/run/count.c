#include "run/round.h"

#include "host/landmarks.h"
#include "result/counts.h"
#include "result/shared.h"
#include "util/spawn.h"
#include "worker/own.h"

#include <stdlib.h>
#include <string.h>

/* Steps of a case among which one enters the kernel, as with the faults of huge pages. */
#define LONG_SAMPLE 512

/* What is asked of a row, in this order. */
enum step {
	STEP_OPEN,
	STEP_OPERATION,
	STEP_LONGER, /* the same in longer samples, where the usual one is empty */
	STEP_DEFERRED,
	STEP_CROWDED, /* the operation again, in a process that has more mappings */
	STEP_CLOSE,
};

struct counting {
	const struct bench *bench;
	struct tasks tasks;
	bool only_shared;
	struct side *guest;
	struct row *row;
	int64_t timeout_ns;
	json_t *count;
	struct error *err;
	int least_ops;
};

/* It goes by what ran, not by the benchmark's flag, since a patch may start to defer work. */
static bool defers_work(const json_t *count)
{
	return count_of_roles(count, ROLES_DEFERRING) > 0;
}

static void tie_to_program(const struct counting *counting)
{
	const json_t *description = counting->guest->description;
	json_t *linked =
		own_is_linked(counting->bench) ? json_at(description, "bench_program") : NULL;

	json_object_set(counting->count, COUNT_PROGRAM, linked ?: json_at(description, "program"));
}

static double undeferred(const json_t *count)
{
	return count_total(count).value - json_number_at(count, "deferred");
}

/* The two forms of a pair have the same steps, and their names tell them apart. */
static bool has_own_objects(const struct bench *bench)
{
	return strstr(bench->name, "-private") || !(bench->share || strstr(bench->name, "-shared"));
}

static int take_shared(struct counting *counting)
{
	const struct bench *bench = counting->bench;
	json_t *shared = counting->guest->kind->counting->take_shared(counting->guest);

	if (!shared)
		return error_set(counting->err,
				 "the plugin in QEMU has not seen the tasks of %s take turns",
				 bench->name);
	/* A case or a command does not say what its tasks have in common. */
	if (!(bench->flags & BENCH_ENDLESS) && !row_is_command(counting->row))
		json_object_set_new(shared, "own_objects", json_boolean(has_own_objects(bench)));
	return json_object_set_new(counting->count, COUNT_SHARED, shared);
}

static int take_count(struct counting *counting, enum step step, const json_t *reply)
{
	struct side *guest = counting->guest;
	const int64_t ops = message_count(reply, "ops", INT32_MAX);
	AUTO_JSON *count = guest->kind->counting->take(guest, (double)(ops ?: 1),
						       step == STEP_DEFERRED, counting->err);

	if (!count)
		return side_blame(guest, counting->err);
	if (step <= STEP_LONGER) {
		json_decref(counting->count);
		counting->count = json_incref(count);
		if (counting->tasks.count > 1 && take_shared(counting))
			return side_blame(guest, counting->err);
	}
	if (step == STEP_DEFERRED)
		count_add_deferred(counting->count, count);
	if (json_true_at(reply, "involves_others") ||
	    (step == STEP_CROWDED && undeferred(count) != undeferred(counting->count)))
		tie_to_program(counting);
	return 0;
}

static json_t *request_for(const struct counting *counting, enum step step)
{
	const struct tasks tasks = counting->tasks;
	json_t *request = step == STEP_OPEN    ? REQUEST(WIRE_OPEN, "si sb sb sb", "copies",
							 (int)tasks.count, "threaded", tasks.threaded,
							 "window", tasks.count > 1, "counting", true)
			  : step == STEP_CLOSE ? REQUEST(WIRE_CLOSE, "")
					       : REQUEST(WIRE_COUNT, "sb si", "wide",
							 counting->guest->nr_cpus > 1, "ops",
							 counting->least_ops);

	if (step == STEP_OPEN)
		bench_to_message(request, counting->bench);
	if (step == STEP_DEFERRED || step == STEP_CROWDED)
		json_object_set_new(request, step == STEP_DEFERRED ? "deferred" : "crowded",
				    json_true());
	json_set_number(request, "timeout_ns", (double)counting->timeout_ns);
	return request;
}

/* Gives 1 if the benchmark gave up, which ends its worker. */
static int take_step(struct counting *counting, enum step step)
{
	const char *kind = step == STEP_OPEN	? WIRE_OPEN
			   : step == STEP_CLOSE ? WIRE_CLOSED
						: WIRE_COUNT;
	struct side *guest = counting->guest;
	struct row *row = counting->row;

	if (text_is(kind, WIRE_COUNT) && guest->kind->counting->ready(guest, counting->err))
		return side_blame(guest, counting->err);

	AUTO_JSON *reply = side_ask(guest, request_for(counting, step), kind,
				    2 * counting->timeout_ns, counting->err);

	if (!reply || interrupted())
		return -1;
	if (json_text_at(reply, "reason")) {
		if (row->status == ROW_MEASURED)
			record_refusal(row, reply, row->count);
		return 1;
	}
	if (step == STEP_CLOSE)
		record_closing(row, NULL, reply);
	return text_is(kind, WIRE_COUNT) ? take_count(counting, step, reply) : 0;
}

static bool is_needed(const struct counting *counting, enum step step)
{
	if (step == STEP_LONGER)
		return (counting->bench->flags & BENCH_ENDLESS) &&
		       count_total(counting->count).value == 0;
	if (step == STEP_DEFERRED)
		return !counting->only_shared && defers_work(counting->count);
	if (step == STEP_CROWDED)
		return !counting->only_shared && !counting->row->count &&
		       !json_at(counting->count, COUNT_PROGRAM);
	return true;
}

int count_row(const struct plan *plan, struct side *guest, size_t index, bool only_shared,
	      struct row *row, json_t **count, struct error *err)
{
	const struct planned_row *planned = &plan->rows[index];
	/* All sides of a count are of one kind. */
	struct counting counting = { planned->bench,
				     only_shared ? as_copies(2) : planned->tasks,
				     only_shared,
				     guest,
				     row,
				     plan_deadline_ns(plan, planned, 0),
				     .err = err };
	int ret = 0;

	for (enum step step = STEP_OPEN; !ret && step <= STEP_CLOSE; step++) {
		if (!is_needed(&counting, step))
			continue;
		if (step == STEP_LONGER)
			counting.least_ops = LONG_SAMPLE;
		ret = take_step(&counting, step);
	}
	*count = ret ? NULL : json_incref(counting.count);
	json_decref(counting.count);
	if (*count)
		count_allow_for_history(*count);
	return ret < 0 ? -1 : 0;
}
