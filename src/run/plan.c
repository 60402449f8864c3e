#include "run/plan.h"

#include "stats/stats.h"
#include "util/clock.h"
#include "worker/job.h"

#include <stdlib.h>

#define SMALL_TABLE 24
#define FEWEST_ROUNDS 6

/* Rough times, good enough to share out a budget. */
#define START_NS (4 * NS_PER_MS)
#define DRAIN_NS (15 * NS_PER_MS)
#define WINDOW_NS (100 * NS_PER_MS)
#define JOB_NS (500 * NS_PER_MS)

static size_t find_or_add(struct plan *plan, const struct bench *bench, unsigned int copies)
{
	size_t at = 0;

	while (at < plan->nr_tasks &&
	       (plan->tasks[at].bench != bench || plan->tasks[at].copies != copies))
		at++;
	if (at == plan->nr_tasks)
		*PUSH(plan->tasks, plan->nr_tasks) = (struct task){ bench, copies, at, false };
	return at;
}

void plan_add_task(struct plan *plan, const struct bench *bench, unsigned int copies)
{
	const struct bench *twin =
		bench->twin && !plan->loop_ns ? registry_find(bench->twin) : NULL;
	const size_t at = find_or_add(plan, bench, copies);

	if (!twin)
		return;

	const size_t twin_at = find_or_add(plan, twin, copies);

	plan->tasks[at].twin = twin_at;
	plan->tasks[twin_at].follows = true;
}

size_t plan_comparisons(const struct plan *plan)
{
	return plan->nr_tasks * (plan->nr_sides - 1);
}

static int64_t round_ns(const struct plan *plan)
{
	const struct pace *pace = &plan->pace;
	int64_t total_ns = 0;

	for (size_t i = 0; i < plan->nr_tasks; i++) {
		const struct task *task = &plan->tasks[i];

		total_ns += START_NS;
		if (task->bench->flags & BENCH_LONG)
			total_ns += JOB_NS;
		else if (needs_window(task->bench, task->copies))
			total_ns += pace->long_turns * WINDOW_NS *
				    (task->bench->flags & BENCH_UNPINNED ? 3 : 1);
		else if (task->bench->flags & BENCH_DEFERRED)
			total_ns += pace->long_turns * (pace->deferred_ns * 3 / 2 + DRAIN_NS);
		else
			total_ns += pace->turns * pace->batch_ns * 5 / 4;
	}
	return total_ns * (int64_t)plan->nr_sides;
}

static size_t rounds_within(const struct plan *plan, int64_t budget_ns, size_t fewest, size_t most)
{
	const size_t affordable = (size_t)(budget_ns / (round_ns(plan) + 1));
	const size_t rounds = affordable < most ? affordable : most;

	return rounds > fewest ? rounds : fewest;
}

static void pace_one_side(struct plan *plan, bool quick)
{
	struct pace *pace = &plan->pace;

	/* Hundreds of rows must still take only seconds. */
	if (plan->nr_tasks > SMALL_TABLE) {
		pace->batch_ns /= 2;
		if (quick)
			pace->deferred_ns = 8 * NS_PER_MS;
	}
	pace->long_turns = 1;
	pace->turns = quick ? 3 : plan->nr_tasks <= SMALL_TABLE ? 15 : 5;
	pace->rounds = quick ? FEWEST_ROUNDS : rounds_within(plan, 6 * NS_PER_S, 7, 21);
	if (plan->sides[0].launcher->boots)
		pace->rounds = FEWEST_ROUNDS;
}

static void pace_comparison(struct plan *plan, bool quick)
{
	const size_t fewest = pairs_needed(plan_comparisons(plan));
	const int64_t budget_ns = 2 * NS_PER_S + (int64_t)plan_comparisons(plan) * NS_PER_S;
	const int64_t most_ns = 230 * NS_PER_S;
	struct pace *pace = &plan->pace;

	pace->long_turns = quick ? 1 : 2;
	pace->turns = quick || plan->nr_tasks > SMALL_TABLE ? 4 : 10;
	if (plan->sides[0].launcher->boots) {
		/* A pair costs its boots, so there are few pairs, and each is measured well. */
		pace->turns *= 3;
		pace->rounds = fewest + (quick ? 0 : 3);
	} else {
		pace->rounds =
			quick ? fewest + 2
			      : rounds_within(plan, budget_ns < most_ns ? budget_ns : most_ns,
					      fewest + 3, 100);
	}
}

void plan_choose_pace(struct plan *plan, bool quick)
{
	plan->pace.batch_ns = quick ? NS_PER_MS / 2 : NS_PER_MS;
	plan->pace.deferred_ns = (quick ? 10 : 30) * NS_PER_MS;
	if (plan->nr_sides > 1)
		pace_comparison(plan, quick);
	else
		pace_one_side(plan, quick);
}

void plan_free(struct plan *plan)
{
	for (size_t i = 0; i < plan->nr_sides; i++)
		side_free(&plan->sides[i]);
	free(plan->sides);
	free(plan->tasks);
	*plan = (struct plan){ 0 };
}
