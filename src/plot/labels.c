#include "plot/labels.h"

#include "report/comparison/comparison.h"

#include <math.h>
#include <string.h>

#define MAX_PARTNERS_BYTES 22

struct estimate view_time_ns(const struct row *cell)
{
	return row_has_time(cell) ? (struct estimate){ cell->ns_per_op, cell->low, cell->high }
				  : (struct estimate){ NAN, NAN, NAN };
}

char *view_row_name(const struct view *view, const struct view_row *row)
{
	const struct row *cell = NULL;

	for (size_t i = 0; i < view->sides->count && !(cell && cell->calls); i++)
		cell = view_cell(view, row, i);

	AUTO_FREE char *title = row_title(row->name, row->tasks);
	AUTO_FREE char *partners = cell ? row_partners(cell) : NULL;

	return !partners ? xstrdup(title)
			 : xasprintf("%s (%s)", title,
				     strlen(partners) <= MAX_PARTNERS_BYTES ? partners
									    : "with other calls");
}

char *view_absence(const struct row *cell)
{
	if (cell && cell->status != ROW_MEASURED && cell->reason)
		return xasprintf("%s: %s", row_absence(cell), cell->reason);
	return xstrdup(row_absence(cell));
}

void view_omit(json_t *omitted, const struct view *view, const struct view_row *row, size_t side,
	       const char *why)
{
	AUTO_FREE char *name = row_title(row->name, row->tasks);
	AUTO_FREE char *absence = why ? xstrdup(why) : view_absence(view_cell(view, row, side));
	AUTO_FREE char *text =
		view->comparison ? xasprintf("%s (in %s)", absence, view->sides->at[side].label)
				 : xstrdup(absence);

	index_add(omitted, text, name);
}

void view_add_legend(const struct view *view, struct chart *chart)
{
	for (size_t i = 0; view->comparison && i < view->sides->count; i++)
		words_add(&chart->series, "%s", view->sides->at[i].label);
}

static void caption_files(const struct view *view, struct chart *chart)
{
	AUTO_WORDS types = { 0 };

	for (size_t i = 0; i < view->nr_rows; i++) {
		for (size_t side = 0; side < view->sides->count; side++) {
			const struct row *cell = view_cell(view, &view->rows[i], side);
			const char *type =
				json_text_at(view->sides->at[side].result->filesystem, "type");

			if (cell && cell->uses_files && type)
				words_add_once(&types, type);
		}
	}

	AUTO_FREE char *list = words_join(&types, " and ");

	if (types.count)
		chart_say(chart, CHART_CAPTION, "Files on %s", list);
}

void view_add_caption(const struct view *view, struct chart *chart)
{
	const struct comparison *comparison = view->comparison;
	struct saved_side *first = view->sides->at;
	AUTO_WORDS names = { 0 };
	AUTO_NOTICES notices = { 0 };

	for (size_t i = 0; i < view->nr_rows; i++)
		words_add(&names, "%s", view->rows[i].name);
	sides_notices(&notices, view->sides, comparison, &names);
	caption_results(chart, comparison ? comparison->results : &first->result,
			comparison ? &comparison->labels : &(struct words){ &first->label, 1 },
			&notices);
	caption_files(view, chart);
}

void view_say_intervals(const struct view *view, struct chart *chart)
{
	bool any = false;

	for (size_t i = 0; i < view->nr_rows; i++)
		for (size_t side = 0; side < view->sides->count; side++)
			any |= !isnan(view_time_ns(view_cell(view, &view->rows[i], side)).low);
	if (!any)
		chart_say(chart, CHART_SUBTITLE, "There are too few rounds for intervals.");
	else if (view->sides->paired)
		chart_say(chart, CHART_SUBTITLE,
			  "Each side's own medians with 95%% intervals. Changes come from pairs, "
			  "and can differ a little.");
	else
		chart_say(chart, CHART_SUBTITLE, "Medians with 95%% intervals%s.",
			  view->comparison ? ", which do not cover drift between the results" : "");
}

void view_say_tallies(const struct view *view, struct chart *chart)
{
	const struct comparison *comparison = view->comparison;

	for (size_t side = 1; side < comparison->nr_sides; side++) {
		AUTO_FREE char *tally = tally_text(comparison, side);

		if (comparison_tally(comparison, side).is_judged)
			chart_say(chart, CHART_SUBTITLE, "%.200s: %s.", comparison->labels.at[side],
				  tally);
	}
}

void view_say_verdicts(const struct view *view, struct chart *chart)
{
	const struct comparison *comparison = view->comparison;
	const size_t descriptive = comparison_nr_with(comparison, VERDICT_DESCRIPTIVE);

	view_say_tallies(view, chart);
	if (descriptive < comparison->nr_compared)
		chart_say(chart, CHART_SUBTITLE,
			  "The intervals hold together at 95%%. The threshold is %g%%.",
			  100 * comparison->threshold);
	if (descriptive)
		chart_say(chart, CHART_SUBTITLE,
			  "A ratio without an interval is descriptive: too few %ss to tell a "
			  "change from drift, or not the same work.",
			  sampling_name(comparison->sampling));
}
