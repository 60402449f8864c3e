#include "report/blame.h"

#include "report/result/sections.h"

void blame_columns(struct table *table, const struct blame_column *columns)
{
	table_column(table, "function", NULL, 0);
	for (; columns->text; columns++)
		table_column(table, columns->title, NULL, columns->flags);
}

void blame_rows(struct table *table, const struct blame_column *columns, const char *heading,
		const json_t *entries, size_t most)
{
	if (heading && json_array_size(entries))
		table_heading(table, heading);
	for (size_t i = 0; i < json_array_size(entries) && i < most; i++) {
		const json_t *entry = json_array_get(entries, i);

		table_row(table);
		table_text(table, json_text_at(entry, "name"));
		for (const struct blame_column *column = columns; column->text; column++)
			table_text(table, column->text(entry).text);
	}
}

struct figure blame_share(const json_t *entry)
{
	return percent_text(json_number_at(entry, "share"));
}

size_t most_profiled(size_t nr_rows)
{
	return nr_rows == 1 ? 15 : nr_rows <= FEW_ROWS ? 8 : 3;
}
