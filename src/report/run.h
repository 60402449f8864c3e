/* The report of one result. */
#pragma once

#include "report/table.h"
#include "result/result.h"

enum run_section {
	SECTION_TIMES,
	SECTION_INDEXES,
	SECTION_LATENCY,
	SECTION_COUNTERS,
	NR_RUN_SECTIONS,
};

/* For text, Markdown and CSV. */
void report_run(FILE *out, const struct result *result, enum format format);

/* Its pieces. A section that does not apply gives a table without rows. */
void run_table(struct table *table, const struct result *result, enum run_section section);
void run_notes(struct words *notes, const struct result *result, enum run_section section);
