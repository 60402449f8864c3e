#include "run/scheduler.h"

#include "result/derived.h"
#include "result/metrics.h"
#include "run/progress.h"
#include "run/round.h"
#include "util/cpus.h"
#include "util/spawn.h"

#include <stdlib.h>

#define STEAL_WORTH_A_WARNING 0.02
#define FEWEST_TICKS 100

static void show_step(const struct schedule *schedule, size_t round, struct progress *progress,
		      const char *name)
{
	const struct effort *effort = &schedule->effort;

	if (schedule->plan->pace.adaptive)
		progress_doubt(progress, round, effort->nr_open,
			       effort_left_ns(effort, round, now_ns() - schedule->start_ns), name);
	else
		progress_step(progress, name);
}

static int measure_rows(struct schedule *schedule, size_t round, struct progress *progress,
			struct error *err)
{
	const struct plan *plan = schedule->plan;
	AUTO_FREE size_t *order = xcalloc(plan->nr_rows, sizeof(*order));
	int ret = 0;

	rng_order(&schedule->row_rng, order, plan->nr_rows);
	for (size_t i = 0; !ret && i < plan->nr_rows; i++) {
		const struct planned_row *row = &plan->rows[order[i]];
		struct row_effort *effort = &schedule->effort.rows[order[i]];

		if (effort->chosen || !plan->pace.adaptive)
			show_step(schedule, round, progress, row->bench->name);

		const int64_t start_ns = now_ns();

		if (!row->follows && effort->chosen)
			ret = time_round(schedule, order[i], err);
		effort->spent_ns += (double)(now_ns() - start_ns);
	}
	return ret;
}

static int read_counters(struct schedule *schedule, struct progress *progress, struct error *err)
{
	int ret = 0;

	for (size_t i = 0; !ret && i < schedule->plan->nr_rows; i++) {
		if (!counters_are_due(schedule, i))
			continue;
		progress_show(progress, "reading the counters of %s",
			      schedule->plan->rows[i].bench->name);
		ret = read_round_counters(schedule, i, err);
	}
	return ret;
}

/*
 * The kernel keeps perf's hooks in the scheduler for a second after a task's last counter is
 * closed. So no counter is opened until a kernel has nothing left to time.
 */
static int measure_round(struct schedule *schedule, size_t round, struct progress *progress,
			 struct error *err)
{
	const struct plan *plan = schedule->plan;
	const bool boots = plan->sides[0].kind->boots;
	struct cpus allowed;
	int ret = 0;

	/* On the workers' CPU no request wakes an idle one. The next sides must not inherit it. */
	cpus_allowed(&allowed);
	if (!boots && cpus_have(&allowed, schedule->home_cpu))
		cpus_pin(0, schedule->home_cpu);
	if (!schedule->effort.over)
		ret = measure_rows(schedule, round, progress, err);
	if (!ret && (boots || schedule->effort.over || round + 1 >= plan->pace.rounds))
		ret = read_counters(schedule, progress, err);
	cpus_confine(0, &allowed);
	return ret;
}

static int run_round(struct schedule *schedule, size_t round, struct progress *progress,
		     struct error *err)
{
	int ret = greet_sides(schedule, round, err);

	if (!ret && measure_round(schedule, round, progress, err))
		ret = SCHEDULE_BROKEN;
	for (size_t i = 0; i < schedule->plan->nr_sides; i++)
		side_stop(&schedule->plan->sides[i]);
	return ret;
}

static bool has_work(struct schedule *schedule, size_t *round)
{
	if (effort_choose(&schedule->effort, schedule->doc, round, now_ns() - schedule->start_ns))
		return true;
	for (size_t i = 0; i < schedule->plan->nr_rows; i++)
		if (counters_are_due(schedule, i))
			return true;
	return false;
}

static int time_rounds(struct schedule *schedule, struct error *err)
{
	const struct plan *plan = schedule->plan;
	struct progress progress;
	int ret = 0;

	effort_start(&schedule->effort, plan);
	progress_start(&progress, plan->pace.rounds, plan->nr_rows,
		       schedule->doc->paired && !plan->pace.adaptive ? "pair" : "round");
	for (size_t round = 0; !ret && has_work(schedule, &round); round++)
		ret = run_round(schedule, round, &progress, err);
	progress_clear(&progress);
	effort_free(&schedule->effort);
	return ret;
}

static void finish_row(struct schedule *schedule, size_t side, size_t index)
{
	struct result *result = &schedule->doc->results[side];
	struct row *row = &result->rows[index];

	if (row->status == ROW_MEASURED && !row->nr_rounds && !row->count)
		row_abandon(row, ROW_SKIPPED, "the run ended before its first round");
	record_histogram(row);
	row_summarise(row);
	if (!row_has_time(row))
		return;
	if (row_waiting(row) >= DISTURBED)
		notices_add(
			&row->notices, NOTICE_CONTENTION,
			"other work competed for the CPU in most rounds, so times may be too long");
	if ((schedule->plan->rows[index].bench->flags & BENCH_DURABLE) &&
	    json_true_at(result->filesystem, "fsync_free"))
		notices_add(&row->notices, "fsync-free",
			    "fsync reaches no device on this file system, so it "
			    "is free; choose another with --dir");
	if (row->uses_files && row->deferred &&
	    json_is_false(json_object_get(result->filesystem, "journal")))
		notices_add(&result->notices, "no-journal",
			    "this ext4 has no journal, so creating a file costs more the more "
			    "were deleted lately, by earlier rounds too");
}

static void finish(struct schedule *schedule, bool partial)
{
	const struct plan *plan = schedule->plan;

	for (size_t side = 0; side < plan->nr_sides; side++) {
		schedule->doc->results[side].partial = partial;
		for (size_t index = 0; index < plan->nr_rows; index++)
			finish_row(schedule, side, index);
		result_summarise(&schedule->doc->results[side]);
		if (plan->sides[side].kind->review)
			plan->sides[side].kind->review(plan, schedule->doc, side);
	}
	if (schedule->busy >= FEWEST_TICKS &&
	    schedule->stolen > STEAL_WORTH_A_WARNING * schedule->busy)
		notices_add(&schedule->doc->results[0].notices, NOTICE_STEAL,
			    "the hypervisor stole %.0f%% of the CPU time during this run",
			    100 * schedule->stolen / schedule->busy);
}

static int delegate(const struct plan *plan, struct document *doc, struct error *err)
{
	const struct side_kind *kind = plan->sides[0].kind;
	const int ret = kind->delegate->measure(plan, doc, err);
	bool partial = doc->nr_results < plan->nr_sides;

	while (doc->nr_results < plan->nr_sides) {
		const struct side *side = &plan->sides[doc->nr_results];

		document_add_result(doc)->label = xstrdup(side->label);
	}
	doc->paired = plan->nr_sides > 1;
	for (size_t side = 0; side < plan->nr_sides; side++)
		partial |= doc->results[side].partial;
	for (size_t side = 0; side < plan->nr_sides; side++) {
		doc->results[side].partial = partial;
		if (kind->review)
			kind->review(plan, doc, side);
	}
	return ret;
}

static int run_rounds(const struct plan *plan, struct document *doc, struct error *err)
{
	struct schedule schedule = {
		.plan = plan,
		.doc = doc,
		.states = xcalloc(plan->nr_rows, sizeof(struct row_state)),
		.rng = { plan->seed },
		.row_rng = { ~plan->seed },
		.start_ns = now_ns(),
	};

	record_start(doc, plan);

	const int ret = (plan->counting ? count_boots_of_sides : time_rounds)(&schedule, err);

	finish(&schedule, ret);
	free(schedule.states);
	return ret;
}

int schedule_run(const struct plan *plan, struct document *doc, struct error *err)
{
	const int ret = (plan->sides[0].kind->delegate ? delegate : run_rounds)(plan, doc, err);

	return interrupted() ? 0 : ret;
}

int schedule_finish(const struct plan *plan, bool complete, struct error *err)
{
	const struct delegate *elsewhere = plan->sides[0].kind->delegate;

	return elsewhere && elsewhere->finish ? elsewhere->finish(plan, complete, err) : 0;
}

int schedule_survey(const struct plan *plan, struct document *doc, struct error *err)
{
	struct schedule schedule = { .plan = plan, .doc = doc, .rng = { plan->seed } };

	record_start(doc, plan);
	if (plan->sides[0].kind->delegate)
		return plan->sides[0].kind->delegate->survey(plan, doc, err);

	const int ret = greet_sides(&schedule, 0, err);

	for (size_t i = 0; i < plan->nr_sides; i++)
		side_stop(&plan->sides[i]);
	return ret;
}

void schedule_say_failure(const struct plan *plan, const struct error *err)
{
	say("%s", err->text);
	for (size_t i = 0; i < plan->nr_sides; i++) {
		const struct words *lines = &plan->sides[i].last_words;

		if (lines->count)
			say("the end of its console log:");
		for (size_t j = 0; j < lines->count; j++)
			say("| %s", lines->at[j]);
	}
}
