/* Rows that get no verdict, since the sides did not measure the same thing. */
#include "analysis/judging.h"
#include "result/conditions.h"
#include "result/counts.h"

/* A new string, or NULL if they all did the same work. */
static char *other_work(const struct result *const *runs, const struct row *const *rows,
			size_t count)
{
	struct facts facts;

	for (size_t i = 0; i < count; i++)
		if (result_miscount(runs[i]))
			return xstrdup(result_miscount(runs[i]));
	facts_of(&facts, runs, rows, count);

	const struct fact *fact = facts_difference(&facts, OTHER_WORK);
	AUTO_FREE char *values = fact ? fact_values(&facts, fact) : NULL;
	char *reason = fact ? xasprintf("the runs differ in %s: %s", fact->name, values) : NULL;

	facts_free(&facts);
	return reason;
}

void find_other_work(struct comparison *comparison, size_t side)
{
	size_t count;
	AUTO_FREE const struct result **runs = sides_runs(comparison->sides, side, &count);
	AUTO_FREE const struct row **rows = xcalloc(count, sizeof(const struct row *));
	AUTO_FREE char *whole = other_work(runs, NULL, count);

	for (struct change *change = comparison->changes;
	     change < comparison->changes + comparison->nr_changes; change++) {
		if (change->side != side || change->obstacle)
			continue;
		for (size_t i = 0; i < count; i++) {
			rows[i] = result_find_row(runs[i], change->name, change->tasks);
			rows[i] = row_has_figure(rows[i]) ? rows[i] : NULL;
		}
		change->reason = xstrdup(whole) ?: other_work(runs, rows, count);
		if (change->reason)
			change->obstacle = whole ? OBSTACLE_SIDE_WORK : OBSTACLE_ROW_WORK;
	}
}
