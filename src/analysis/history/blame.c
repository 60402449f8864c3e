/* The functions at each step of a history of counts, which keeps none while it loads. */
#include "analysis/history/history.h"
#include "analysis/metrics/instructions.h"

#include <stdlib.h>

/* Serves this step, and the later ones at its run that lie between the same two files. */
static void compare_runs(struct history *history, struct step *first, bool by_next, bool *tried)
{
	AUTO_WORDS paths = { 0 };
	AUTO_SIDES sides = { 0 };
	struct comparison comparison;
	struct error err;

	words_add(&paths, "%s", history->runs[first->previous].path);
	words_add(&paths, "%s", history->runs[by_next ? first->next : first->run].path);
	if (sides_load(&sides, &paths, &err))
		return;
	comparison_of(&comparison, &sides, 0);
	for (struct step *step = first;
	     step < history->steps + history->nr_steps && step->run == first->run; step++) {
		if (step->event || step->functions || step->previous != first->previous ||
		    (by_next && step->next != first->next))
			continue;
		tried[step - history->steps] = true;
		for (size_t i = 0; i < comparison.nr_changes; i++) {
			const struct change *change = &comparison.changes[i];

			if (text_is(change->name, step->track->name) &&
			    same_tasks(change->tasks, step->track->tasks) &&
			    count_total_is_settled(change) &&
			    change->difference.value * (step->after - step->before) > 0) {
				step->functions = json_incref(change->functions);
				step->causes = json_incref(change->causes);
			}
		}
	}
	comparison_free(&comparison);
}

void count_steps_blame(struct history *history)
{
	/* The first run after a step may have had an odd boot. */
	for (int by_next = 0; by_next < 2; by_next++) {
		AUTO_FREE bool *tried = xcalloc(history->nr_steps + 1, sizeof(*tried));

		for (size_t i = 0; i < history->nr_steps; i++) {
			struct step *step = &history->steps[i];

			if (!tried[i] && !step->event && !step->functions &&
			    (!by_next || step->next != step->run))
				compare_runs(history, step, by_next, tried);
		}
	}
}

const char *step_culprit(const struct step *step)
{
	for (size_t i = 0; i < json_array_size(step->causes); i++) {
		const json_t *cause = json_array_get(step->causes, i);

		if (json_number_at(cause, "change") * (step->after - step->before) > 0)
			return json_text_at(cause, "function");
	}
	return NULL;
}
