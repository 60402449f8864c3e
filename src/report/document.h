/* Whole documents. */
#pragma once

#include "report/format.h"
#include "report/view.h"

/* Prints a run or, for a paired document, the comparison with its verdicts. */
void report_document(FILE *out, const struct document *doc, enum format format);
/* Likewise, for some of its rows. */
void report_picked(FILE *out, const struct document *doc, const struct pick *pick,
		   enum format format);
/* Says on stderr how many rows the view lacks, if the format is one for programs. */
void report_left_out(const struct view *view, enum format format);
/* Says on stderr the notices of its hosts, results, rows and any comparison. */
void report_warnings(const struct document *doc);
