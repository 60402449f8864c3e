#include "report/comparison/comparison.h"

void change_column(struct change_table *table, const char *title, unsigned int flags,
		   change_cell *cell)
{
	size_t count = table->table.nr_columns;

	*PUSH(table->sources, count) = (struct cell_source){ cell, table->later };
	table_column(&table->table, title, NULL, flags);
}

void change_row(struct change_table *table, const struct change *change, bool detailed)
{
	const struct rules *rules = detailed ? rules_of(change->metric) : NULL;
	struct words *details = &table_row(&table->table)->details;

	for (size_t i = 0; i < table->table.nr_columns; i++)
		table->sources[i].cell(&table->table, change + table->sources[i].later);
	for (size_t i = 0; rules && rules->details && i <= table->later; i++) {
		AUTO_FREE char *title = side_title(change->comparison, change[i].side);

		rules->details(details, &change[i], title);
	}
}

struct table *change_table_finish(struct change_table *table)
{
	free(table->sources);
	return &table->table;
}

void cell_title(struct table *table, const struct change *change)
{
	table_give(table, row_title(change->name, change->tasks));
}

static struct figures value_on(const struct change *change, bool of_side)
{
	const struct row *row = of_side ? change->row : change->baseline;
	struct figures absent = { 0 };

	if (change->metric && row_has_figure(row))
		return change_value(change, of_side);
	if (change->metric)
		snprintf(absent.value.text, sizeof(absent.value.text), "%s", row_absence(row));
	return absent;
}

static void cell_baseline(struct table *table, const struct change *change)
{
	table_text(table, value_on(change, false).value.text);
}

static void cell_side(struct table *table, const struct change *change)
{
	table_text(table, value_on(change, true).value.text);
}

void cell_baseline_range(struct table *table, const struct change *change)
{
	table_text(table, value_on(change, false).interval.text);
}

void cell_side_range(struct table *table, const struct change *change)
{
	table_text(table, value_on(change, true).interval.text);
}

void value_column(struct change_table *table, const struct comparison *comparison, size_t side,
		  unsigned int flags)
{
	AUTO_FREE char *title = side_title(comparison, side);

	change_column(table, title, COLUMN_RIGHT | flags, side ? cell_side : cell_baseline);
}

void baseline_column(struct change_table *table, const struct comparison *comparison, size_t side)
{
	AUTO_FREE char *title = side_title(comparison, sides_baseline(comparison->sides, side));

	change_column(table, title, COLUMN_RIGHT, cell_baseline);
}

void cell_change(struct table *table, const struct change *change)
{
	table_text(table, change->metric ? rules_of(change->metric)->change(change).value.text
					 : change_text(change->ratio.value).text);
}

void cell_interval(struct table *table, const struct change *change)
{
	table_text(table,
		   change->metric ? rules_of(change->metric)->change(change).interval.text : NULL);
}

void cell_verdict(struct table *table, const struct change *change)
{
	table_text(table, verdict_name(change->verdict));
}
