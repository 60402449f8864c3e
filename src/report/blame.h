/* The one table of functions, for counts and profiles, of a result or of a change. */
#pragma once

#include "analysis/units.h"
#include "report/blocks/table.h"

/* It shows part of an entry such as {"name": "do_syscall_64", "change": 4}. */
struct blame_column {
	const char *title;
	unsigned int flags;
	struct figure (*text)(const json_t *entry); /* NULL ends a table */
};

void blame_columns(struct table *table, const struct blame_column *columns);
/* Adds a line for each of the first entries, under the heading if there is one. */
void blame_rows(struct table *table, const struct blame_column *columns, const char *heading,
		const json_t *entries, size_t most);
/* A column for the entry's "share". */
struct figure blame_share(const json_t *entry);
/* How many functions each of so many rows has room for. */
size_t most_profiled(size_t nr_rows);
