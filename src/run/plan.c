#include "run/plan.h"

#include "worker/job.h"

#include <stdlib.h>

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
	return plan->nr_tasks * (plan->intervals_per_task ?: plan->nr_sides - 1);
}

bool task_is_slow(const struct task *task)
{
	return (task->bench->flags & (BENCH_DEFERRED | BENCH_LONG)) ||
	       needs_window(task->bench, task->copies);
}

bool plan_visits(const struct plan *plan, const struct task *task, size_t round)
{
	const struct pace *pace = &plan->pace;

	return !task_is_slow(task) || round * pace->slow_rounds % pace->rounds < pace->slow_rounds;
}

void plan_free(struct plan *plan)
{
	for (size_t i = 0; i < plan->nr_sides; i++)
		side_free(&plan->sides[i]);
	free(plan->sides);
	free(plan->tasks);
	*plan = (struct plan){ 0 };
}
