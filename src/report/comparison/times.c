/* The times of a comparison, with the geometric means of their groups. */
#include "report/comparison/comparison.h"
#include "result/unixbench.h"

#include <math.h>

#define BELOW (COLUMN_BELOW | COLUMN_OPTIONAL)

static bool has_verdicts(const struct changes *changes, size_t side)
{
	for (size_t i = 0; i < changes->count; i++) {
		const struct change *change = changes->at[i];

		if (change->side == side && change->verdict != VERDICT_NONE &&
		    change->verdict != VERDICT_DESCRIPTIVE)
			return true;
	}
	return false;
}

/* UnixBench's users think in throughput; otherwise it is shown where there is room. */
static bool shows_throughput(const struct view *view, size_t side)
{
	for (size_t i = 0; i < view->nr_rows; i++)
		if (ub_test_named(view->rows[i].name))
			return true;
	return !has_verdicts(&view->shown, side);
}

static void cell_partners(struct table *table, const struct change *change)
{
	AUTO_FREE char *partners = change->baseline ? row_partners(change->baseline) : NULL;

	table_give(table, partners ? xasprintf("(%s)", partners) : NULL);
}

static void cell_difference(struct table *table, const struct change *change)
{
	table_text(table, time_change_text(change_ns(change)).text);
}

static void cell_throughput(struct table *table, const struct change *change)
{
	table_text(table, percent_text(1 / change->ratio.value).text);
}

static void cell_advice(struct table *table, const struct change *change)
{
	const char *sample = sampling_name(change->comparison->sampling);

	if (change->verdict != VERDICT_INCONCLUSIVE || change->obstacle || change->screened)
		table_text(table, NULL);
	else if (change->samples_to_settle)
		table_cell(table, "%zu %ss", change->samples_to_settle, sample);
	else
		table_cell(table, ">%d %ss", MOST_SAMPLES_TO_SUGGEST, sample);
}

/* Of the sides from first to last, only a lone one gets intervals and verdicts. */
static void add_columns(struct change_table *table, const struct view *view, size_t first,
			size_t last)
{
	change_column(table, "benchmark", 0, cell_title);
	change_column(table, "", BELOW, cell_partners);
	value_column(table, view->comparison, 0, COLUMN_KEY);
	for (size_t side = first; side <= last; side++) {
		table->later = side - first;
		value_column(table, view->comparison, side, 0);
		if (first != last)
			change_column(table, "change", COLUMN_RIGHT | BELOW, cell_change);
	}
	if (first != last)
		return;
	if (has_verdicts(&view->shown, first))
		change_column(table, "difference", COLUMN_RIGHT | BELOW, cell_difference);
	change_column(table, "change", COLUMN_RIGHT, cell_change);
	change_column(table, "95% interval", COLUMN_RIGHT | BELOW, cell_interval);
	if (shows_throughput(view, first))
		change_column(table, "ops/s", COLUMN_RIGHT, cell_throughput);
	change_column(table, "verdict", 0, cell_verdict);
	change_column(table, "to settle", BELOW, cell_advice);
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

static void add_geomean(struct change_table *table, const struct comparison *comparison,
			size_t first, const struct geomean *like)
{
	AUTO_FREE char *name = xasprintf("%s geomean", like->group ?: "overall");
	AUTO_FREE struct change *means = xcalloc(table->later + 1, sizeof(*means));

	for (size_t i = 0; i <= table->later; i++) {
		const struct geomean *mean =
			find_geomean(comparison, like->group, like->tasks, first + i);

		means[i] = (struct change){ .comparison = comparison,
					    .name = name,
					    .tasks = like->tasks,
					    .before = NAN,
					    .ratio.value = mean ? mean->ratio : NAN };
	}
	change_row(table, means, false);
}

/* group is a row's name, or NULL for the overall means. Returns whether there were any. */
static bool add_geomeans(struct change_table *table, const struct view *view, size_t first,
			 const char *group)
{
	const struct comparison *comparison = view->comparison;
	AUTO_FREE struct tasks *done = NULL;
	size_t nr_done = 0;

	/* They would pass for those of the rows that were picked. */
	for (size_t i = 0; !pick_is_active(&view->pick) && i < comparison->nr_geomeans; i++) {
		const struct geomean *mean = &comparison->geomeans[i];
		bool wanted = mean->side >= first && mean->side <= first + table->later &&
			      is_of(mean, group) && says_more(comparison, mean);

		for (size_t j = 0; j < nr_done; j++)
			wanted &= !same_tasks(done[j], mean->tasks);
		if (wanted) {
			*PUSH(done, nr_done) = mean->tasks;
			add_geomean(table, comparison, first, mean);
		}
	}
	return nr_done;
}

static void add_times(struct blocks *blocks, const struct view *view, size_t first, size_t last)
{
	struct change_table times = { 0 };
	struct table *table = &times.table;
	bool gap = false;

	add_columns(&times, view, first, last);
	for (size_t i = 0; i < view->nr_rows; i++) {
		const char *name = view->rows[i].name;

		change_row(&times, view_change(view, i, first), true);
		table->rows[table->nr_rows - 1].gap_before = gap;
		gap = (i + 1 == view->nr_rows || !same_group(name, view->rows[i + 1].name)) &&
		      add_geomeans(&times, view, first, name);
	}

	const size_t overall = table->nr_rows;

	if (add_geomeans(&times, view, first, NULL))
		table->rows[overall].gap_before = true;
	add_table(blocks, change_table_finish(&times));
}

void add_time_changes(struct blocks *blocks, const struct view *view)
{
	const size_t last = view->sides->count - 1;
	AUTO_WORDS index_notes = { 0 }, notes = { 0 };
	struct table indexes = { 0 };
	bool throughput = false;

	indexes_table(&indexes, &index_notes, view);

	/* Side by side leaves no room for the throughput, which goes with the indexes. */
	bool side_by_side = last > 1 && !indexes.nr_rows;

	for (size_t side = 1; side <= last; side++)
		side_by_side &= !has_verdicts(&view->all, side);
	if (side_by_side) {
		add_times(blocks, view, 1, last);
		words_add(&notes, "Every row is descriptive.");
	}
	for (size_t side = 1; !side_by_side && side <= last; side++) {
		if (side > 1)
			add_gap(blocks);
		add_times(blocks, view, side, side);
		throughput |= shows_throughput(view, side);
	}
	for (size_t side = 1; side <= last; side++) {
		add_others(blocks, view, side);
		add_profile_changes(blocks, view, side);
	}
	add_table_if_any(blocks, &indexes, true);
	words_append(&notes, &index_notes);
	if (throughput && view->comparison->nr_compared)
		words_add(&notes, "ops/s is the throughput as a percentage of the baseline's.");
	time_notes(&notes, view);
	others_notes(&notes, view);
	profile_notes(&notes, view);
	add_notes(blocks, &notes);
}
