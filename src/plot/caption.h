/* The words that keep a picture honest once it has left its result file. */
#pragma once

#include "plot/chart.h"
#include "result/result.h"

/* The conditions, once where the results agree, and the notices. labels names each result. */
void caption_results(struct chart *chart, const struct result *const *results,
		     const struct words *labels, const struct notices *notices);

/* Takes an index of row names by sentence, and adds "PREFIXa and b: sentence". */
void caption_rows(struct chart *chart, const char *prefix, json_t *names_by_text);
