/* Whole documents. */
#pragma once

#include "report/format.h"
#include "result/result.h"

/* Prints a run or, for a paired document, the comparison with its verdicts. */
void report_document(FILE *out, const struct document *doc, enum format format);
/* Says on stderr the notices of its hosts, results, rows and any comparison. */
void report_warnings(const struct document *doc);
