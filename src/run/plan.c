#include "run/plan.h"

#include "result/metrics.h"
#include "worker/row.h"

#include <stdlib.h>
#include <string.h>

#define LONG_PATIENCE 30
#define WINDOW_NS (50 * NS_PER_MS)
#define UNPINNED_WINDOW_NS (200 * NS_PER_MS)
/* Such a case may count nothing while it unmaps a hundred megabytes, once in each long cycle. */
#define ENDLESS_WINDOW_NS (400 * NS_PER_MS)

static size_t find_or_add(struct plan *plan, const struct bench *bench, struct tasks tasks)
{
	size_t at = 0;

	while (at < plan->nr_rows &&
	       (plan->rows[at].bench != bench || !same_tasks(plan->rows[at].tasks, tasks)))
		at++;
	if (at == plan->nr_rows)
		*PUSH(plan->rows, plan->nr_rows) =
			(struct planned_row){ .bench = bench, .tasks = tasks, .twin = at };
	/* Other work costs a window more than the median batch, so a series has one method. */
	for (size_t i = 0; i < plan->nr_rows; i++) {
		if (plan->rows[i].bench != bench)
			continue;
		plan->rows[i].window |= needs_window(bench, tasks);
		plan->rows[at].window |= plan->rows[i].window;
	}
	return at;
}

void plan_add_row(struct plan *plan, const struct bench *bench, struct tasks tasks)
{
	const struct bench *twin = bench->twin && !plan->loop_ns && !plan->counting
					   ? registry_find(bench->twin)
					   : NULL;
	const size_t at = find_or_add(plan, bench, tasks);

	if (!twin)
		return;

	const size_t twin_at = find_or_add(plan, twin, tasks);

	plan->rows[at].twin = twin_at;
	plan->rows[twin_at].follows = true;
}

int plan_keep_rows(struct plan *plan, const char *wanted, struct error *err)
{
	bool fits = strlen(wanted) == plan->nr_rows && strchr(wanted, '1');
	size_t kept = 0;

	for (size_t i = 0; fits && i < plan->nr_rows; i++)
		fits = wanted[i] != '1' || wanted[plan->rows[i].twin] == '1';
	if (!fits)
		return error_set(err, "the rows that were asked for are not those of this plan");

	AUTO_FREE size_t *places = xcalloc(plan->nr_rows, sizeof(*places));

	for (size_t i = 0; i < plan->nr_rows; i++) {
		places[i] = kept;
		if (wanted[i] == '1')
			plan->rows[kept++] = plan->rows[i];
	}
	plan->nr_rows = kept;
	for (size_t i = 0; i < kept; i++)
		plan->rows[i].twin = places[plan->rows[i].twin];
	return 0;
}

size_t plan_comparisons(const struct plan *plan, bool of_metrics)
{
	size_t each = 0;

	if (plan->apart)
		return 0;
	for (size_t i = 0; of_metrics && i < NR_METRICS; i++)
		each += metrics[i].compared && metrics[i].of_round &&
			(metrics[i].kind == METRIC_COUNTER ? plan->counters : plan->latency);
	return plan->nr_rows * (plan->intervals_per_row ?: plan->nr_sides - 1) * (each ?: 1);
}

bool row_is_slow(const struct planned_row *row)
{
	return (row->bench->flags & (BENCH_DEFERRED | BENCH_LONG)) || row->window;
}

int64_t row_window_ns(const struct planned_row *row)
{
	const unsigned int flags = row->bench->flags;

	return flags & BENCH_ENDLESS	? ENDLESS_WINDOW_NS
	       : flags & BENCH_UNPINNED ? UNPINNED_WINDOW_NS
					: WINDOW_NS;
}

bool plan_takes_row(const struct plan *plan, const struct planned_row *row, size_t round)
{
	const struct pace *pace = &plan->pace;

	return !row_is_slow(row) || round * pace->slow_rounds % pace->rounds < pace->slow_rounds;
}

int64_t plan_deadline_ns(const struct plan *plan, const struct planned_row *row, size_t side)
{
	return plan->timeout_ns * (row->bench->flags & BENCH_LONG ? LONG_PATIENCE : 1) *
	       (1 + row->tasks.count / 64) * plan->sides[side].kind->patience;
}

void plan_free(struct plan *plan)
{
	for (size_t i = 0; i < plan->nr_sides; i++)
		side_free(&plan->sides[i]);
	free(plan->sides);
	free(plan->rows);
	*plan = (struct plan){ 0 };
}
