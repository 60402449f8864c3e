/* UnixBench's indexes under a comparison. */
#include "analysis/unixbench_contrasts.h"
#include "report/comparison/comparison.h"
#include "report/result/sections.h"

#include <math.h>

static void add_contrast(struct table *table, const char *name, const struct ub_contrast *contrast,
			 const char *side, double before, double after)
{
	AUTO_FREE char *title = row_title(name, as_copies(contrast->other.copies));

	table_row(table);
	table_text(table, title);
	table_text(table, side);
	table_index(table, before);
	table_index(table, after);
	table_text(table, percent_text(isnan(before) ? contrast->overall : after / before).text);
}

static void add_contrasts(struct table *table, const struct ub_contrast *contrast, const char *side)
{
	const struct ub_pass *before = &contrast->baseline, *after = &contrast->other;
	AUTO_FREE char *score = score_name(after);
	AUTO_FREE char *overall =
		contrast->nr_overall == UB_NR_OVERALL
			? xasprintf("overall, all %d tests", UB_NR_OVERALL)
			: xasprintf("overall, %u of %d tests", contrast->nr_overall, UB_NR_OVERALL);

	if (!isnan(after->system))
		add_contrast(table, "system index", contrast, side, before->system, after->system);
	if (score_says_more(after))
		add_contrast(table, score, contrast, side, before->score, after->score);
	if (contrast->nr_overall == UB_NR_OVERALL || contrast->nr_overall > after->nr_scored)
		add_contrast(table, overall, contrast, side, NAN, NAN);
}

void indexes_table(struct table *table, struct words *notes, const struct view *view)
{
	const struct comparison *comparison = view->comparison;
	const bool several = comparison->nr_sides > 2;
	AUTO_FREE char *first = side_title(comparison, 0), *second = side_title(comparison, 1);
	size_t count = 0;
	AUTO_FREE struct ub_contrast *contrasts =
		ub_contrasts(view->shown.at, view->shown.count, &count);
	bool system = false;

	table_column(table, "index", NULL, 0);
	table_column(table, several ? "side" : NULL, NULL, COLUMN_KEY);
	table_column(table, first, NULL, COLUMN_RIGHT);
	table_column(table, several ? "that side" : second, NULL, COLUMN_RIGHT);
	table_column(table, "of baseline", NULL, COLUMN_RIGHT);
	for (size_t i = 0; i < count; i++) {
		AUTO_FREE char *side = side_title(comparison, contrasts[i].side);

		add_contrasts(table, &contrasts[i], side);
		system |= !isnan(contrasts[i].other.system);
	}
	if (count)
		words_add(
			notes,
			"%sIndexes cover the tests that both sides measured, and have no interval.",
			system ? SYSTEM_NOTE ". " : "");
}
