/* The report of what each mitigation costs. */
#pragma once

#include "analysis/attribution.h"
#include "report/format.h"

#define UNEXPLAINED "unexplained"

/* For text, Markdown, HTML and CSV. shown is the document's first result, or an excerpt of it. */
void report_attribution(FILE *out, const struct document *doc, const struct result *shown,
			enum format format);
/* Adds a sentence for each switch that moved several mitigations, or none. */
void attribution_caveats(struct words *notes, const struct attribution *attribution);
