#include "report/comparison/comparison.h"

#include "report/head.h"
#include "report/layout.h"

#include <string.h>

#define LONGEST_TITLE 12

static char *short_label(const char *label)
{
	const char *dot = strrchr(label, '.');

	return dot && dot != label && !strcmp(dot, ".json") ? xstrndup(label, (size_t)(dot - label))
							    : xstrdup(label);
}

char *side_title(const struct comparison *comparison, size_t side)
{
	AUTO_WORDS titles = { 0 };
	bool usable = true;

	for (size_t i = 0; i < comparison->nr_sides; i++) {
		AUTO_FREE char *title = short_label(comparison->labels.at[i]),
			       *shown = text_ascii(title);

		usable &= strlen(shown) <= LONGEST_TITLE && shown[strspn(shown, " ")] &&
			  !words_have(&titles, title);
		words_add(&titles, "%s", title);
	}
	if (usable)
		return short_label(comparison->labels.at[side]);
	return side < 26 ? xasprintf("%c", 'A' + (int)side) : xasprintf("#%zu", side + 1);
}

static void add_legend(struct blocks *blocks, const struct words *labels,
		       const struct words *titles)
{
	bool abridged = false;

	for (size_t i = 0; i < titles->count; i++)
		abridged |= strcmp(titles->at[i], labels->at[i]) != 0;
	if (!abridged)
		add_note(blocks, "Baseline: %s", labels->at[0]);
	for (size_t i = 0; abridged && i < titles->count; i++)
		add_note(blocks, "%s%s: %s", titles->at[i], i ? "" : " (baseline)", labels->at[i]);
	add_gap(blocks);
}

bool view_has_tables(const struct view *view)
{
	return layout_of(view->metric)->needs_tables || view->pick.full || pick_sorts(&view->pick);
}

void add_details(struct blocks *blocks, const struct view *view)
{
	const struct comparison *comparison = view->comparison;
	AUTO_JSON *differences = differences_json(comparison->results, comparison->nr_sides);
	AUTO_LISTING baseline = whole_listing(comparison->results[0]);
	AUTO_WORDS titles = { 0 };

	for (size_t i = 0; i < comparison->nr_sides; i++)
		words_give(&titles, side_title(comparison, i));
	add_legend(blocks, &comparison->labels, &titles);
	if (json_array_size(differences))
		add_note(blocks, "The baseline's host, and what differs:");
	add_head(blocks, &baseline);
	add_differences(blocks, differences, &titles);
	if (view->nr_rows || !pick_is_active(&view->pick))
		layout_of(view->metric)->add_changes(blocks, view);
}
