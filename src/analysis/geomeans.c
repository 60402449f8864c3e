#include "analysis/judging.h"

#include <math.h>

/* Until all are added, ratio holds the sum of the logarithms. */
static void add_to_geomean(struct comparison *comparison, const struct change *change, bool overall)
{
	struct geomean *mean = NULL;

	if (change->row->aside || change->obstacle == OBSTACLE_ROW_WORK ||
	    change->obstacle == OBSTACLE_CONTENTION)
		return;
	for (size_t i = comparison->nr_geomeans; !mean && i--;) {
		struct geomean *at = &comparison->geomeans[i];

		if (overall ? at->group != NULL : !same_group(at->group, change->name))
			break;
		if (at->side == change->side && same_tasks(at->tasks, change->tasks))
			mean = at;
	}
	if (!mean) {
		mean = PUSH(comparison->geomeans, comparison->nr_geomeans);
		mean->group = overall ? NULL : xstrndup(change->name, group_length(change->name));
		mean->tasks = change->tasks;
		mean->side = change->side;
		mean->of_controls = change->row->control;
	}
	mean->ratio += log(change->ratio.value);
	mean->nr_rows++;
}

void comparison_add_geomeans(struct comparison *comparison)
{
	const struct change *changes = comparison->changes;

	for (size_t i = 0; i < comparison->nr_changes; i++)
		if (!isnan(changes[i].ratio.value))
			add_to_geomean(comparison, &changes[i], false);
	for (size_t i = 0; i < comparison->nr_changes; i++)
		if (!isnan(changes[i].ratio.value) && !changes[i].row->control)
			add_to_geomean(comparison, &changes[i], true);
	for (size_t i = 0; i < comparison->nr_geomeans; i++) {
		struct geomean *mean = &comparison->geomeans[i];

		mean->ratio = exp(mean->ratio / (double)mean->nr_rows);
	}
}
