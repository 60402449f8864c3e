#include "analysis/unixbench_contrasts.h"

#include <math.h>
#include <stdlib.h>

static struct ub_contrast *contrast_for(struct ub_contrast **all, size_t *count,
					const struct change *change)
{
	for (size_t i = 0; i < *count; i++)
		if ((*all)[i].side == change->side && (*all)[i].other.copies == change->tasks.count)
			return &(*all)[i];

	struct ub_contrast *contrast = PUSH(*all, *count);

	contrast->side = change->side;
	contrast->baseline = contrast->other = ub_empty_pass(0, change->tasks.count);
	return contrast;
}

struct ub_contrast *ub_contrasts(const struct change *const *changes, size_t nr_changes,
				 size_t *count)
{
	struct ub_contrast *all = NULL;

	*count = 0;
	for (size_t i = 0; i < nr_changes; i++) {
		const struct change *change = changes[i];
		const struct ub_test *test = ub_test_named(change->name);

		if (!test || test->kind == UB_EXTRA || change->tasks.threaded ||
		    isnan(change->ratio.value))
			continue;

		struct ub_contrast *contrast = contrast_for(&all, count, change);
		const double figure = change->baseline->ops_per_s * test->work;

		/* By the ratio, which in an `ab` is paired and so not that of the two medians. */
		contrast->baseline.figures[test - ub_tests] = figure;
		contrast->other.figures[test - ub_tests] = figure / change->ratio.value;
		contrast->overall -= log(change->ratio.value);
		contrast->nr_overall++;
	}
	for (size_t i = 0; i < *count; i++) {
		ub_pass_score(&all[i].baseline);
		ub_pass_score(&all[i].other);
		all[i].overall = exp(all[i].overall / all[i].nr_overall);
	}
	return all;
}

json_t *ub_contrasts_json(const struct change *const *changes, size_t nr_changes)
{
	size_t count = 0;
	AUTO_FREE struct ub_contrast *all = ub_contrasts(changes, nr_changes, &count);
	json_t *indexes = json_array();

	for (const struct ub_contrast *contrast = all; count--; contrast++) {
		json_t *index = ub_pass_json(&contrast->other);

		json_set_text(index, "side", changes[0]->comparison->labels.at[contrast->side]);
		json_set_number(index, "baseline_system", contrast->baseline.system);
		json_set_number(index, "baseline_unixbench", contrast->baseline.score);
		json_set_number(index, "overall_percent", 100 * contrast->overall);
		json_set_number(index, "overall_tests", contrast->nr_overall);
		json_array_append_new(indexes, index);
	}
	return indexes;
}
