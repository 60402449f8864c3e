#include "run/round.h"

#include "analysis/metrics/instructions.h"
#include "host/landmarks.h"
#include "result/counts.h"
#include "util/spawn.h"
#include "worker/own.h"

#include <stdlib.h>

/* What is asked of a row, in this order. */
enum step {
	STEP_OPEN,
	STEP_OPERATION,
	STEP_DEFERRED,
	STEP_CROWDED, /* the operation again, in a process that has more mappings */
	STEP_CLOSE,
};

struct counting {
	const struct plan *plan;
	struct document *doc;
	size_t index;
	enum step step;
	json_t **counts; /* one for each side */
	struct error *err;
};

static struct row *row_on(const struct counting *counting, size_t side)
{
	return &counting->doc->results[side].rows[counting->index];
}

/* It goes by what ran, not by the benchmark's flag, since a patch may start to defer work. */
static bool defers_work(const json_t *count)
{
	const char *name;
	json_t *value;

	json_object_foreach(json_at(count, COUNT_FUNCTIONS), name, value)
		if (function_roles(name) & ROLES_DEFERRING)
			return true;
	return false;
}

static void tie_to_program(const struct counting *counting, size_t side)
{
	const json_t *description = counting->plan->sides[side].description;
	json_t *linked = own_is_linked(counting->plan->rows[counting->index].bench)
				 ? json_at(description, "bench_program")
				 : NULL;

	json_object_set(counting->counts[side], COUNT_PROGRAM,
			linked ?: json_at(description, "program"));
}

static double undeferred(const json_t *count)
{
	return count_total(count).value - json_number_at(count, "deferred");
}

static int take_count(struct counting *counting, size_t index, const json_t *reply)
{
	struct side *side = &counting->plan->sides[index];
	const int64_t ops = message_count(reply, "ops", INT32_MAX);
	AUTO_JSON *count = side->kind->counting->take(side, (double)(ops ?: 1), counting->err);
	json_t **whole = &counting->counts[index];

	if (!count)
		return side_blame(side, counting->err);
	if (counting->step == STEP_OPERATION)
		*whole = json_incref(count);
	if (counting->step == STEP_DEFERRED)
		count_add_deferred(*whole, count);
	if (json_true_at(reply, "involves_others") ||
	    (counting->step == STEP_CROWDED && undeferred(count) != undeferred(*whole)))
		tie_to_program(counting, index);
	return 0;
}

static int hear(struct counting *counting, size_t side, const char *kind)
{
	const struct plan *plan = counting->plan;
	const int64_t timeout_ns = plan_deadline_ns(plan, &plan->rows[counting->index], side);
	AUTO_JSON *reply = side_ask(&plan->sides[side], NULL, kind, 2 * timeout_ns, counting->err);
	struct row *row = row_on(counting, side);
	int ret = reply && !interrupted() ? 0 : -1;

	if (!ret && json_text_at(reply, "reason"))
		record_refusal(row, reply, row->count);
	else if (!ret && reply_is(reply, WIRE_COUNT))
		ret = take_count(counting, side, reply);
	else if (!ret && reply_is(reply, WIRE_CLOSED))
		record_closing(row, NULL, reply);
	return ret;
}

static bool takes_part(const struct counting *counting, size_t side)
{
	const struct row *row = row_on(counting, side);

	if (row->status != ROW_MEASURED)
		return false;
	if (counting->step == STEP_CROWDED)
		return !row->count && !json_at(counting->counts[side], COUNT_PROGRAM);
	return counting->step != STEP_DEFERRED || defers_work(counting->counts[side]);
}

/* Takes the request. Nothing here depends on time, so the sides need not take turns. */
static int ask_all(struct counting *counting, enum step step, json_t *request, const char *kind)
{
	const struct plan *plan = counting->plan;
	int ret = 0;

	counting->step = step;
	for (size_t i = 0; !ret && i < plan->nr_sides; i++) {
		struct side *side = &plan->sides[i];

		if (!takes_part(counting, i))
			continue;
		json_set_number(request, "timeout_ns",
				(double)plan_deadline_ns(plan, &plan->rows[counting->index], i));
		if (request_is(request, WIRE_COUNT) &&
		    side->kind->counting->ready(side, counting->err))
			ret = side_blame(side, counting->err);
		else
			side_tell(side, json_incref(request));
	}
	for (size_t i = 0; !ret && i < plan->nr_sides; i++)
		if (takes_part(counting, i))
			ret = hear(counting, i, kind);
	json_decref(request);
	return ret;
}

int count_row(struct schedule *schedule, size_t index, struct error *err)
{
	const struct plan *plan = schedule->plan;
	const struct bench *bench = plan->rows[index].bench;
	struct counting counting = {
		plan, schedule->doc, index, STEP_OPEN, xcalloc(plan->nr_sides, sizeof(json_t *)),
		err
	};
	json_t **rounds = &schedule->states[index].counts;
	json_t *opening = REQUEST(WIRE_OPEN, "si", "copies", 1);

	bench_to_message(opening, bench);

	const int ret = ask_all(&counting, STEP_OPEN, opening, WIRE_OPEN) ||
			ask_all(&counting, STEP_OPERATION, REQUEST(WIRE_COUNT, ""), WIRE_COUNT) ||
			ask_all(&counting, STEP_DEFERRED,
				REQUEST(WIRE_COUNT, "sb", "deferred", true), WIRE_COUNT) ||
			ask_all(&counting, STEP_CROWDED, REQUEST(WIRE_COUNT, "sb", "crowded", true),
				WIRE_COUNT) ||
			ask_all(&counting, STEP_CLOSE, REQUEST(WIRE_CLOSE, ""), WIRE_CLOSED);

	*rounds = *rounds ?: json_array();
	for (size_t side = 0; side < plan->nr_sides; side++) {
		struct row *row = row_on(&counting, side);

		if (json_array_size(*rounds) == side)
			json_array_append_new(*rounds, json_array());
		if (!ret && row->status == ROW_MEASURED) {
			count_allow_for_sheaves(counting.counts[side]);
			json_array_append(json_array_get(*rounds, side), counting.counts[side]);
			json_decref(row->count);
			row->count = counts_merge(json_array_get(*rounds, side));
		}
		json_decref(counting.counts[side]);
	}
	free(counting.counts);
	return -ret;
}

bool counts_find_doubts(struct schedule *schedule)
{
	struct comparison comparison;
	bool any = false;

	for (size_t i = 0; i < schedule->plan->nr_rows; i++)
		schedule->states[i].settled = true;
	comparison_of_document(&comparison, schedule->doc);
	for (size_t i = 0; i < comparison.nr_changes; i++) {
		const struct change *change = &comparison.changes[i];

		if (change->samples_to_settle)
			schedule->states[change->baseline - schedule->doc->results->rows].settled =
				false;
		any |= change->samples_to_settle > 0;
	}
	comparison_free(&comparison);
	return any;
}
