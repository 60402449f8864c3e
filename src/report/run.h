/* The report of one result. */
#pragma once

#include "report/table.h"
#include "result/result.h"

/* For text, Markdown and CSV. */
void report_run(FILE *out, const struct result *result, enum format format);
