/* Work beside time. */
#include "analysis/metrics/instructions.h"
#include "report/comparison/comparison.h"

static const struct change *change_named(const struct view *view, const char *name)
{
	for (size_t i = 0; i < view->shown.count; i++)
		if (text_is(view->shown.at[i]->name, name))
			return view->shown.at[i];
	return NULL;
}

static void add_row(struct table *table, const struct change *work, const json_t *time)
{
	const struct figures figures = change_figures(
		(struct estimate){ json_number_at(time, "ratio"), json_number_at(time, "low"),
				   json_number_at(time, "high") });

	table_row(table);
	table_text(table, work->name);
	table_text(table, count_total_is_settled(work)
				  ? change_text(1 + work->difference.value / work->before).text
				  : "varies");
	table_text(table, figures.value.text);
	table_text(table, figures.interval.text);
	table_text(table, json_text_at(time, "verdict") ?: "not timed");
}

void add_timed(struct blocks *blocks, const struct view *view)
{
	const json_t *timed = view->sides->paired ? view->sides->paired->timed : NULL,
		     *times = json_at(timed, "comparisons");
	struct words unexplained = { 0 };
	struct table table = { 0 };

	table_column(&table, "benchmark", NULL, 0);
	table_column(&table, "instructions", NULL, COLUMN_RIGHT);
	table_column(&table, "time", NULL, COLUMN_RIGHT);
	table_column(&table, "95% interval", NULL, COLUMN_RIGHT);
	table_column(&table, "verdict", NULL, 0);
	for (size_t i = 0; i < json_array_size(times); i++) {
		const json_t *time = json_array_get(times, i);
		const struct change *work = change_named(view, json_text_at(time, "name"));

		if (work)
			add_row(&table, work, time);
		if (work && work->verdict == VERDICT_SAME && !count_has_moved(work) &&
		    text_lists("slower faster", json_text_at(time, "verdict") ?: "none"))
			words_add(&unexplained, "%s", work->name);
	}

	AUTO_FREE char *list = words_take_some(&unexplained, SUMMARY_ROWS);

	if (!add_table_if_any(blocks, &table, false))
		return;
	if (json_true_at(timed, "emulated"))
		add_note(blocks, "These times are emulated: direction only.");
	if (*list)
		add_note(blocks,
			 "The time of %s moved, and the work did not. The likely cause is the "
			 "placement of code, shared cache lines or scheduling.",
			 list);
	add_gap(blocks);
}
