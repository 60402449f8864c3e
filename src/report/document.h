/* Whole documents, and their warnings. */
#pragma once

#include "compare/comparison.h"
#include "report/format.h"

/* Prints a run or, for a paired document, the comparison with its verdicts. */
void report_document(FILE *out, const struct document *doc, enum format format);

/* Says on stderr, once each, the warnings of the hosts, results, rows and any comparison. */
void report_warnings(const struct document *doc);
/* The same for a command's operands. comparison may be NULL. */
void report_side_warnings(const struct sides *sides, const struct comparison *comparison);
/* The same list, for those who show it elsewhere. */
void side_warnings(struct words *warnings, const struct sides *sides,
		   const struct comparison *comparison);
