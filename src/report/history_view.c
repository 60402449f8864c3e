/* What tables, exports and pictures of a history share. */
#include "report/history.h"
#include "result/derived.h"

#include <math.h>
#include <stdlib.h>

const char *step_status_name(enum step_status status)
{
	static const char *const names[] = {
		[STEP_OPEN] = "open", [STEP_UNDONE] = "undone",	  [STEP_ACCEPTED] = "accepted",
		[STEP_OLD] = "old",   [STEP_IGNORED] = "ignored",
	};

	return names[status];
}

void step_changes(struct words *names, const struct step *step)
{
	for (size_t i = 0; i < json_array_size(step->conditions); i++)
		words_add_once(names, json_text_at(json_array_get(step->conditions, i), "topic"));
}

const struct step **history_view_steps(const struct history_view *view, size_t *count)
{
	const struct history *history = view->history;
	const struct step **steps = xcalloc(history->nr_steps + 1, sizeof(const struct step *));
	AUTO_FREE bool *shown = xcalloc(history->nr_tracks + 1, sizeof(*shown));

	*count = 0;
	for (size_t i = 0; i < view->nr_tracks; i++)
		shown[view->tracks[i] - history->tracks] = true;
	for (size_t i = 0; i < history->nr_steps; i++)
		if (shown[history->steps[i].track - history->tracks])
			steps[(*count)++] = &history->steps[i];
	return steps;
}

void history_notices(struct notices *all, const struct history_view *view)
{
	const struct history *history = view->history;

	result_notices(all, history->runs[history->nr_runs - 1].head, NULL, NULL);
	for (size_t i = 0; i < history->notices.count; i++) {
		struct notice *notice = &history->notices.at[i];

		notices_gather(all, &(struct notices){ notice, 1 }, notice->scope, NULL);
		all->at[all->count - 1].of_row = notice->of_row;
	}
}

static void raise_rank(struct view_row *row, struct rank rank)
{
	if (rank_compare(rank, row->rank) < 0)
		row->rank = rank;
}

void history_pick(struct history_view *view, const struct pick *pick)
{
	const struct history *history = view->history;
	const struct track *tracks = history->tracks;
	AUTO_FREE struct view_row *rows = xcalloc(history->nr_tracks + 1, sizeof(*rows));
	struct pick sorted = *pick;

	for (size_t i = 0; i < history->nr_tracks; i++) {
		const enum standing standing = tracks[i].drifts	  ? STANDING_SHIFTED
					       : tracks[i].judged ? STANDING_STEADY
								  : STANDING_UNKNOWN;

		rows[i] = (struct view_row){ tracks[i].name, tracks[i].tasks, i, { standing, 0 } };
	}
	for (const struct step *at = history->steps; at < history->steps + history->nr_steps; at++)
		raise_rank(
			&rows[at->track - tracks],
			(struct rank){ at->status == STEP_OPEN ? STANDING_WORSE : STANDING_BETTER,
				       fabs(log(at->ratio.value)) });
	for (size_t i = 0; i < history->nr_failures; i++)
		raise_rank(&rows[history->failures[i].track - tracks],
			   (struct rank){ STANDING_FAILED, 0 });
	sorted.sort = true;
	view->uncut = pick->top > 0;
	for (size_t i = 0, count = pick_rows(&sorted, rows, history->nr_tracks); i < count; i++)
		*PUSH(view->tracks, view->nr_tracks) = &tracks[rows[i].index];
}

void history_view_free(struct history_view *view)
{
	free(view->tracks);
}
