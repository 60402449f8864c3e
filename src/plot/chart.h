/*
 * A picture before it is drawn: a script from scripts/gnuplot, tables of data for it, and the
 * words around it. Any text is safe to pass. rows.h and panel.h fill the tables of the two
 * layouts that the scripts share, and plot.h draws the result.
 */
#pragma once

#include "util/words.h"

enum chart_role {
	CHART_TITLE,
	CHART_SUBTITLE, /* how to read the picture */
	CHART_WARNING,	/* why its numbers are not what they seem */
	CHART_CAPTION,	/* beneath it */
	NR_CHART_ROLES,
};

struct chart_field {
	const char *name; /* a literal */
	const char *text; /* NULL for a number */
	double number;
};

struct chart_table {
	const char *name; /* a literal */
	struct chart_field *fields;
	size_t nr_fields;
	size_t nr_records, nr_columns;
};

struct chart {
	const char *script; /* "cost.gp" */
	struct words texts[NR_CHART_ROLES];
	struct words series; /* the legend; series are numbered from 1 */
	struct chart_table *tables;
	size_t nr_tables;
	struct words strings; /* owns the fields' text */
};

#define AUTO_CHART AUTO(chart_free) struct chart

/* Adds a paragraph, unless the chart has it. */
PRINTF(3) void chart_say(struct chart *chart, enum chart_role role, const char *format, ...);
/* The number of the series with this name, which is added to the legend if it is new. */
size_t chart_series(struct chart *chart, const char *name);

#define FIELD_NUMBER(name, value)           \
	{                                   \
		name, NULL, (double)(value) \
	}
#define FIELD_TEXT(name, value)        \
	{                              \
		name, (value) ?: "", 0 \
	}

/* Adds a record to a table, and gives its number, from 1. All of a table's have the same fields. */
#define CHART_ADD(chart, table, ...)                                         \
	chart_add(chart, table, (const struct chart_field[]){ __VA_ARGS__ }, \
		  sizeof((const struct chart_field[]){ __VA_ARGS__ }) /      \
			  sizeof(struct chart_field))

size_t chart_add(struct chart *chart, const char *name, const struct chart_field *fields,
		 size_t count);
size_t chart_count(const struct chart *chart, const char *name);

/* The data file that the script reads. For a terminal, its text is ASCII and wrapped narrower. */
void chart_print_data(FILE *out, const struct chart *chart, bool for_terminal);
void chart_free(struct chart *chart);
