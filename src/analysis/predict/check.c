/* Reasons to doubt a prediction. */
#include "analysis/predict/predict.h"
#include "result/conditions.h"
#include "result/derived.h"

#include <string.h>

/* Calls in a tight loop are as cheap as they get, but the machines may differ somewhat. */
#define IMPOSSIBLE 2

static void check_own(struct notices *own, const struct prediction *prediction)
{
	const struct prices *prices = prediction->prices;
	const struct activity *activity = prediction->activity;
	const char *a_cpu = json_text_at(prices->a->host, "cpu.name");
	const double entering_s = prediction->calls * prices->entry->row->ns_per_op / 1e9;

	for (size_t i = 0; i < activity->warnings.count; i++)
		notices_add(own, "counts", "%s", activity->warnings.at[i]);
	for (size_t i = 0; i < prices->nr_withheld; i++) {
		const struct change *change = prices->withheld[i];

		notices_add(own,
			    change->obstacle == OBSTACLE_CONTENTION ? NOTICE_CONTENTION : "work",
			    "%s gives no price, since %s", change->name, change->reason);
	}
	if (prices->a->emulated || prices->b->emulated)
		notices_add(own, "prices",
			    "the prices were measured under emulation: they show direction only, "
			    "and so does this prediction");
	if (prices->a->partial || prices->b->partial)
		notices_add(own, "prices", "a result is partial: its run was interrupted");
	conditions_warn(own, (const struct result *[]){ prices->a, prices->b }, NULL, "A", "B");
	if (a_cpu && activity->cpu_name && strcmp(a_cpu, activity->cpu_name))
		notices_add(own, "machine", "the command was timed on %s, but A was measured on %s",
			    activity->cpu_name, a_cpu);
	if (entering_s > IMPOSSIBLE * activity->elapsed_s * prediction->cpus ||
	    prediction->ratio.value <= 0)
		notices_add(own, "counts",
			    "at A's prices so many calls do not fit in so short a time: the "
			    "counts and the time cannot be of the same work");
}

void prediction_check(struct prediction *prediction)
{
	const struct prices *prices = prediction->prices;
	struct words *rows = &prediction->rows_used;
	AUTO_NOTICES own = { 0 };

	words_add_once(rows, prices->entry->row->name);
	for (size_t i = 0; i < prediction->nr_terms; i++)
		words_add_once(rows, prediction->terms[i].row);
	result_notices(&prediction->notices, prices->a, prices->a_label, rows);
	result_notices(&prediction->notices, prices->b, prices->b_label, rows);
	check_own(&own, prediction);
	notices_gather(&prediction->notices, &own, "comparison", NULL);
}
