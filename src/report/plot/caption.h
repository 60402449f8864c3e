/* The words that keep a picture honest once it has left its result file. */
#pragma once

#include "report/plot/chart.h"
#include "result/result.h"

/*
 * CPU, kernel and mitigations, once where the results agree; whether any was emulated or
 * interrupted; and their warnings. labels names each result.
 */
void caption_results(struct chart *chart, const struct result *const *results,
		     const struct words *labels);

/* Sentences, each with the names that it is true of. Start from zero. */
struct remarks {
	struct words texts;
	struct words *names; /* for each text */
};

void remarks_add(struct remarks *remarks, const char *name, const char *text);
/* Adds "PREFIXa, b and 3 more: text" for each to the caption, and frees them. */
void remarks_finish(struct remarks *remarks, struct chart *chart, const char *prefix);
