/* What a comparison opens with. Of an excerpt, the tally is still that of the whole. */
#pragma once

#include "analysis/comparison.h"
#include "report/format.h"

/* A new string: "1 slower, 0 faster, 239 same, 47 inconclusive". side counts from 1. */
char *tally_text(const struct comparison *comparison, size_t side);
/* For text, Markdown and HTML: the tallies, and a line for each row that moved, up to so many. */
void summary_print(FILE *out, const struct comparison *comparison, size_t most, enum format format);

/* With the tally and the titles, they make ten lines. */
#define SUMMARY_ROWS 7
