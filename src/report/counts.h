/* Instruction counts for people. */
#pragma once

#include "analysis/counts.h"
#include "report/table.h"
#include "report/units.h"

/* Up to so many rows, a table says more about each. */
#define FEW_COUNTED_ROWS 24

/* "312", or "9,198" and "9,180..9,230". */
struct figures count_figures(const json_t *count);
/* The same, less what the placement of code has added. */
struct figures count_figures_less(const json_t *count, double placement);
/* "+8", "0" */
struct figure signed_text(double amount);
/* These give new strings: "2 locked, 512 bytes by rep", and "f +17, g -2 and 3 more". */
char *events_text(const json_t *events, bool as_changes);
char *functions_text(const json_t *changes, size_t most);
/* Likewise, of a row with a verdict: "+23 instructions, +2 locked". */
char *count_change_text(const struct change *change);
/* Adds "f +17" for the functions that moved the same way as the row, the largest first. */
void leading_functions(struct words *phrases, const struct change *change, size_t most);

/* What follows the head of a comparison of counts, for people. */
void counts_print_changes(FILE *out, const struct comparison *comparison, enum format format);
void counts_csv_table(struct table *table, const struct comparison *comparison);
/* Prints the `ab` command that would time the rows that moved, if any did. */
void counts_print_timing(FILE *out, const struct comparison *comparison, enum format format);
