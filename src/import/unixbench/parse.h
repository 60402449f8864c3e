/* Gathers the phrases of a text into runs: one pass of UnixBench with one number of copies. */
#pragma once

#include "import/unixbench/scan.h"

#define UB_MAX_RUNS 500

struct ub_reading {
	size_t line; /* 0 if the run lacks this test */
	double figure, seconds, samples;
};

/* Phrases that the text lacks have line 0. */
struct ub_header {
	struct ub_phrase version, kernel, cpu;
	bool emulated, partial;
};

struct ub_run {
	size_t line;
	unsigned int copies; /* 0 if the text does not say */
	struct ub_header header;
	struct ub_phrase date, caption;
	double score; /* as printed, or NAN */
	struct ub_reading readings[UB_NR_TESTS];
};

/* Its phrases point into the text. */
struct ub_report {
	struct ub_run *runs;
	size_t nr_runs;
	struct words warnings;
};

/* Takes the output of ub_plain_text(). Returns 0, UB_NO_REPORT, or -1 for one that is of no use. */
int ub_parse(struct ub_report *report, const char *plain, struct error *err);
#define UB_NO_REPORT (-2)

void ub_report_free(struct ub_report *report);
