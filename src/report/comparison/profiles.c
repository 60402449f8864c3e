/* The change in the time of each kernel function. */
#include "report/blame.h"
#include "report/comparison/comparison.h"
#include "report/result/sections.h"

#include <math.h>

static struct figures figures_of(const json_t *entry)
{
	return time_change_figures((struct estimate){ json_number_at(entry, "change"),
						      json_number_at(entry, "low"),
						      json_number_at(entry, "high") });
}

static struct figure own_change(const json_t *entry)
{
	return figures_of(entry).value;
}

static struct figure own_interval(const json_t *entry)
{
	return figures_of(entry).interval;
}

static struct figure own_doubt(const json_t *entry)
{
	if (json_number_at(entry, "low") > 0 || json_number_at(entry, "high") < 0)
		return (struct figure){ "" };
	return (struct figure){ "?" };
}

void add_profile_changes(struct blocks *blocks, const struct view *view, size_t side)
{
	AUTO_FREE char *title = side_title(view->comparison, side);
	AUTO_FREE char *heading = xasprintf("change in %s", title);
	const struct blame_column columns[] = {
		{ view->sides->count > 2 ? heading : "change", COLUMN_RIGHT, own_change },
		{ "95% interval", COLUMN_RIGHT | COLUMN_OPTIONAL, own_interval },
		{ "", COLUMN_OPTIONAL, own_doubt },
		{ 0 },
	};
	struct table table = { 0 };

	blame_columns(&table, columns);
	for (size_t i = 0; i < view->nr_rows; i++) {
		const struct change *change = view_change(view, i, side);

		if (view->nr_rows <= FEW_ROWS || change->verdict != VERDICT_SAME)
			blame_rows(&table, columns, change->name, change->functions,
				   most_profiled(view->nr_rows));
	}
	add_table_if_any(blocks, &table, true);
}

void profile_notes(struct words *notes, const struct view *view)
{
	const struct comparison *comparison = view->comparison;
	AUTO_LISTING baseline = whole_listing(comparison->results[0]);
	size_t count = 0;
	bool bounded = false;

	for (size_t i = 0; i < comparison->nr_changes; i++) {
		const json_t *functions = comparison->changes[i].functions;

		count += json_array_size(functions);
		bounded |= !isnan(json_number_at(json_array_get(functions, 0), "low"));
	}
	if (!count)
		return;
	profile_section.notes(notes, &baseline);
	if (bounded)
		words_add(notes, "The functions' intervals hold together at 95%%, apart from the "
				 "times'. ? marks those that include zero.");
	else
		words_add(notes,
			  "? marks what may be chance: intervals for these %zu functions take "
			  "at least %zu %ss.",
			  count, pairs_needed(count), sampling_name(comparison->sampling));
}
