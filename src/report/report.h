/* All that can be printed, for report_print(). history.h has one more. */
#pragma once

#include "report/export/export.h"
#include "report/format.h"

/* Of a struct prediction, of the JSON of a catalogue or its coverage, and of an array of hosts. */
extern const struct report prediction_report, benchmarks_report, coverage_report, hosts_report;

/* Picks rows of the view, as far as the format allows, and prints them. */
int report_view(FILE *out, struct view *view, const struct pick *pick, enum format format,
		struct error *err);
/* What that gives with --function. It fails if no row runs it. */
int report_function(FILE *out, const struct view *view, enum format format, struct error *err);

/* What each mitigation costs, in the rows of the document that the view shows. */
void add_attribution(struct blocks *blocks, const struct view *view, const struct document *doc);
/* Adds a sentence for each switch that moved several mitigations, or none. */
void attribution_caveats(struct words *notes, const struct attribution *attribution);

struct history_view;

/* One page with hosts, tables and the pictures, which it takes. history may be NULL. */
void add_page(struct blocks *blocks, const struct view *view, const struct history_view *history,
	      struct blocks *pictures);

/*
 * Adds the rows whose counts moved: those with new stalls or the largest share first, since timing
 * finds them soonest.
 */
void moved_rows(struct words *names, const struct changes *changes);
