#include "report/comparison.h"

#include "report/parts.h"
#include "report/screening.h"
#include "report/units.h"
#include "result/unixbench_tests.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_TITLE 12

/* The sides from first to last, of which only a lone one gets intervals and verdicts. */
struct view {
	struct table *table;
	const struct comparison *comparison;
	size_t first, last;
};

bool side_has_verdicts(const struct comparison *comparison, size_t side)
{
	for (size_t row = 0; row < comparison->nr_rows; row++) {
		const enum verdict verdict = comparison_at(comparison, row, side)->verdict;

		if (verdict != VERDICT_NONE && verdict != VERDICT_DESCRIPTIVE)
			return true;
	}
	return false;
}

static char *short_label(const char *label)
{
	const char *dot = strrchr(label, '.');

	return dot && dot != label && !strcmp(dot, ".json") ? xstrndup(label, (size_t)(dot - label))
							    : xstrdup(label);
}

char *side_title(const struct comparison *comparison, size_t side)
{
	struct words titles = { 0 };
	bool usable = true;

	for (size_t i = 0; i < comparison->nr_sides; i++) {
		char *title = short_label(comparison->labels.at[i]), *shown = text_ascii(title);

		usable &= strlen(shown) <= LONGEST_TITLE && shown[strspn(shown, " ")] &&
			  !words_have(&titles, title);
		words_add(&titles, "%s", title);
		free(title);
		free(shown);
	}
	words_free(&titles);
	if (usable)
		return short_label(comparison->labels.at[side]);
	return side < 26 ? xasprintf("%c", 'A' + (int)side) : xasprintf("#%zu", side + 1);
}

void table_side_column(struct table *table, const struct comparison *comparison, size_t side,
		       unsigned int flags)
{
	char *title = side_title(comparison, side);

	table_column(table, title, NULL, COLUMN_RIGHT | flags);
	free(title);
}

/* UnixBench's users think in throughput; otherwise it is shown where there is room. */
bool side_shows_throughput(const struct comparison *comparison, size_t side)
{
	for (size_t row = 0; row < comparison->nr_rows; row++)
		if (ub_test_named(comparison_at(comparison, row, side)->name))
			return true;
	return !side_has_verdicts(comparison, side);
}

static void add_columns(const struct view *view)
{
	const bool judged = side_has_verdicts(view->comparison, view->first);
	const unsigned int below = COLUMN_BELOW | COLUMN_OPTIONAL;
	struct table *table = view->table;

	table_column(table, "benchmark", NULL, 0);
	table_column(table, "", NULL, below);
	table_side_column(table, view->comparison, 0, COLUMN_KEY);
	for (size_t side = view->first; view->first != view->last && side <= view->last; side++) {
		table_side_column(table, view->comparison, side, 0);
		table_column(table, "change", NULL, COLUMN_RIGHT | below);
	}
	if (view->first != view->last)
		return;
	table_side_column(table, view->comparison, view->first, 0);
	table_column(table, judged ? "difference" : NULL, NULL, COLUMN_RIGHT | below);
	table_column(table, "change", NULL, COLUMN_RIGHT);
	table_column(table, "95% interval", NULL, COLUMN_RIGHT | below);
	table_column(table, side_shows_throughput(view->comparison, view->first) ? "ops/s" : NULL,
		     NULL, COLUMN_RIGHT);
	table_column(table, "verdict", NULL, 0);
	table_column(table, "to settle", NULL, below);
}

static void add_time(struct table *table, const struct row *row, double ns)
{
	table_text(table, row_has_time(row) ? time_text(ns).text : row_absence(row));
}

static void add_advice(const struct view *view, const struct change *change)
{
	const char *sample = sampling_name(view->comparison->sampling);

	if (change->verdict != VERDICT_INCONCLUSIVE || change->obstacle || change->screened)
		table_text(view->table, NULL);
	else if (change->samples_to_settle)
		table_cell(view->table, "%zu %ss", change->samples_to_settle, sample);
	else
		table_cell(view->table, ">%d %ss", MOST_SAMPLES_TO_SUGGEST, sample);
}

static void add_change(const struct view *view, const struct change *change)
{
	const struct figures percent = change_figures(change->ratio);
	struct table *table = view->table;

	add_time(table, change->row, change->after);
	if (view->first != view->last) {
		table_text(table, percent.value.text);
		return;
	}
	table_text(table, time_change_text(change_ns(change)).text);
	table_text(table, percent.value.text);
	table_text(table, percent.interval.text);
	table_text(table, percent_text(1 / change->ratio.value).text);
	table_text(table, verdict_name(change->verdict));
	add_advice(view, change);
}

static void start_row(struct table *table, const char *name, struct tasks tasks,
		      const char *partners)
{
	char *title = row_title(name, tasks);

	table_row(table);
	table_text(table, title);
	if (partners)
		table_cell(table, "(%s)", partners);
	else
		table_text(table, NULL);
	free(title);
}

static void add_row(const struct view *view, size_t row)
{
	const struct change *first = comparison_at(view->comparison, row, view->first);
	char *partners = first->baseline ? row_partners(first->baseline) : NULL;
	struct words reasons = { 0 };

	start_row(view->table, first->name, first->tasks, partners);
	add_time(view->table, first->baseline, first->before);
	for (size_t side = view->first; side <= view->last; side++) {
		const struct change *change = comparison_at(view->comparison, row, side);

		add_change(view, change);
		/* That a row is missing shows in its cell, and what holds for a side in a note. */
		if (change->obstacle == OBSTACLE_ABSENT
			    ? (change->baseline && change->baseline->reason) ||
				      (change->row && change->row->reason)
			    : change->obstacle && change->obstacle != OBSTACLE_SIDE_WORK)
			words_add_once(&reasons, change->reason);
		if (change->screened)
			words_give(&reasons, screened_row_text(change));
	}
	for (size_t i = 0; i < reasons.count; i++)
		table_detail(view->table, "%s", reasons.at[i]);
	words_free(&reasons);
	free(partners);
}

static bool is_of(const struct geomean *mean, const char *group)
{
	return mean->group && group ? same_group(mean->group, group) : mean->group == group;
}

static const struct geomean *find_geomean(const struct comparison *comparison, const char *group,
					  struct tasks tasks, size_t side)
{
	for (size_t i = 0; i < comparison->nr_geomeans; i++) {
		const struct geomean *mean = &comparison->geomeans[i];

		if (mean->side == side && same_tasks(mean->tasks, tasks) && is_of(mean, group))
			return mean;
	}
	return NULL;
}

/* The mean of one row repeats that row, and the overall mean of one group repeats the group's. */
static bool says_more(const struct comparison *comparison, const struct geomean *mean)
{
	for (size_t i = 0; !mean->group && i < comparison->nr_geomeans; i++) {
		const struct geomean *other = &comparison->geomeans[i];

		if (other->group && !other->of_controls && other->side == mean->side &&
		    same_tasks(other->tasks, mean->tasks) && other->nr_rows == mean->nr_rows)
			return false;
	}
	return mean->nr_rows > 1;
}

static void add_geomean(const struct view *view, const struct geomean *like)
{
	struct table *table = view->table;
	char *name = xasprintf("%s geomean", like->group ? like->group : "overall");

	start_row(table, name, like->tasks, NULL);
	table_text(table, NULL);
	for (size_t side = view->first; side <= view->last; side++) {
		const struct geomean *mean =
			find_geomean(view->comparison, like->group, like->tasks, side);
		const double ratio = mean ? mean->ratio : NAN;

		table_text(table, NULL);
		if (view->first == view->last)
			table_text(table, NULL);
		table_text(table, change_text(ratio).text);
		if (view->first == view->last) {
			table_text(table, NULL);
			table_text(table, percent_text(1 / ratio).text);
		}
	}
	free(name);
}

/* group is a row's name, or NULL for the overall means. Returns whether there were any. */
static bool add_geomeans(const struct view *view, const char *group)
{
	const struct comparison *comparison = view->comparison;
	const size_t before = view->table->nr_rows;
	struct tasks *done = NULL;
	size_t nr_done = 0;

	for (size_t i = 0; i < comparison->nr_geomeans; i++) {
		const struct geomean *mean = &comparison->geomeans[i];
		bool wanted = mean->side >= view->first && mean->side <= view->last &&
			      is_of(mean, group) && says_more(comparison, mean);

		for (size_t j = 0; j < nr_done; j++)
			wanted &= !same_tasks(done[j], mean->tasks);
		if (wanted) {
			*PUSH(done, nr_done) = mean->tasks;
			add_geomean(view, mean);
		}
	}
	free(done);
	return view->table->nr_rows > before;
}

static void fill(const struct view *view)
{
	const struct comparison *comparison = view->comparison;
	struct table *table = view->table;
	bool gap = false;

	*table = (struct table){ 0 };
	add_columns(view);
	for (size_t row = 0; row < comparison->nr_rows; row++) {
		const char *name = comparison_at(comparison, row, 1)->name;

		add_row(view, row);
		table->rows[table->nr_rows - 1].gap_before = gap;
		gap = (row + 1 == comparison->nr_rows ||
		       !same_group(name, comparison_at(comparison, row + 1, 1)->name)) &&
		      add_geomeans(view, name);
	}

	const size_t overall = table->nr_rows;

	if (add_geomeans(view, NULL))
		table->rows[overall].gap_before = true;
}

void comparison_table(struct table *table, const struct comparison *comparison, size_t side)
{
	fill(&(struct view){ table, comparison, side, side });
}

void comparison_overview(struct table *table, const struct comparison *comparison)
{
	fill(&(struct view){ table, comparison, 1, comparison->nr_sides - 1 });
}
