/* What `report` writes. */
#include "report/comparison/comparison.h"
#include "report/head.h"
#include "report/history.h"
#include "report/layout.h"
#include "report/report.h"
#include "report/result/sections.h"

static void open_side(struct blocks *blocks, const struct sides *sides, size_t side)
{
	add_block(blocks, sides->count == 1 ? BLOCK_OPEN_FOLD : BLOCK_FOLD, sides->at[side].label,
		  NULL);
}

static void add_results(struct blocks *blocks, const struct view *view)
{
	add_block(blocks, BLOCK_HEADING, "Results", NULL);
	for (size_t i = 0; i < view->sides->count; i++) {
		const struct saved_side *side = &view->sides->at[i];
		AUTO_LISTING listing = view_listing(view, i, false);

		open_side(blocks, view->sides, i);
		if (side->is_directory)
			add_note(blocks, "Merged from %zu run%s.", side->nr_runs,
				 side->nr_runs == 1 ? "" : "s");
		result_blocks(blocks, &listing);
		add_block(blocks, BLOCK_FOLD_END, NULL, NULL);
	}
}

static void add_all_hosts(struct blocks *blocks, const struct sides *sides)
{
	add_block(blocks, BLOCK_HEADING, "Hosts", NULL);
	for (size_t i = 0; i < sides->count; i++) {
		AUTO_JSON *one = json_pack("[O]", sides->at[i].result->host ?: json_null());

		open_side(blocks, sides, i);
		add_hosts(blocks, one);
		add_block(blocks, BLOCK_FOLD_END, NULL, NULL);
	}
}

static void add_title(struct blocks *blocks, const struct view *view,
		      const struct history_view *history)
{
	AUTO_FREE char *title = history		   ? xstrdup(history->history->label)
				: view->comparison ? words_join(&view->comparison->labels, ", ")
						   : xstrdup(view->sides->at[0].label);

	add_block(blocks, BLOCK_TITLE, NULL, NULL)->text = xasprintf("syscost: %s", title);
}

void add_page(struct blocks *blocks, const struct view *view, const struct history_view *history,
	      struct blocks *pictures)
{
	const struct document *paired = view->sides->paired;
	const bool attributes = paired && is_attribution(paired);
	AUTO_WORDS banners = { 0 }, warnings = { 0 };
	AUTO_NOTICES all = { 0 };

	sides_notices(&all, view->sides, view->comparison, NULL);
	if (history)
		history_notices(&all, history);
	notices_sentences(&banners, &all, view->sides->count, true);
	notices_sentences(&warnings, &all, view->sides->count, false);
	add_title(blocks, view, history);
	for (size_t i = 0; i < banners.count; i++)
		add_block(blocks, BLOCK_ALERT, banners.at[i], NULL);
	if (history)
		add_history(blocks, history, NULL);
	else if (view->comparison && !attributes)
		layout_of(view->metric)->add_answer(blocks, view, ROOM_PAGE);
	else
		add_left_out(blocks, view->nr_rows, view_nr_all(view));
	if (warnings.count)
		add_block(blocks, BLOCK_HEADING, "Warnings", NULL);
	add_notes(blocks, &warnings);
	add_block(blocks, BLOCK_HEADING, "Plots", NULL);
	add_blocks(blocks, pictures);
	if (view->comparison)
		add_block(blocks, BLOCK_HEADING, "Comparison", NULL);
	if (attributes)
		add_attribution(blocks, view, paired);
	else if (view->comparison)
		add_details(blocks, view);
	add_results(blocks, view);
	add_all_hosts(blocks, view->sides);
}
