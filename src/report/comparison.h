/* The report of a comparison. */
#pragma once

#include "analysis/comparison.h"
#include "report/table.h"
#include "report/units.h"

/* For text, Markdown, HTML, CSV, a commit message, and the JSON of `compare`. */
void report_comparison(FILE *out, const struct comparison *comparison, enum format format);
/* For people: what follows the summary. */
void comparison_print_details(FILE *out, const struct comparison *comparison, enum format format);

/* One side, from 1, against the baseline. */
void comparison_table(struct table *table, const struct comparison *comparison, size_t side);
/* All sides' times and changes, without intervals. */
void comparison_overview(struct table *table, const struct comparison *comparison);
void comparison_csv_table(struct table *table, const struct comparison *comparison);
/* The other metrics of one side; no rows or notes if it has none. */
void metrics_table(struct table *table, const struct comparison *comparison, size_t side);
void metrics_notes(struct words *notes, const struct comparison *comparison);
/* A value of a time, a percentile or a counter, and its change. */
struct figure metric_text(const struct metric *metric, double value);
struct figures metric_change_figures(const struct change *change);
/* What the intervals rest on, if there are any. */
void note_method(struct words *notes, const struct comparison *comparison);
/* What the verdicts mean, and how to get those that are lacking. */
void comparison_notes(struct words *notes, const struct comparison *comparison);

/* Whether the side has any row that is more than descriptive. */
bool side_has_verdicts(const struct comparison *comparison, size_t side);
bool side_shows_throughput(const struct comparison *comparison, size_t side);
/* The side's label if all are short enough to head a column, else a letter. */
char *side_title(const struct comparison *comparison, size_t side);

void table_side_column(struct table *table, const struct comparison *comparison, size_t side,
		       unsigned int flags);
