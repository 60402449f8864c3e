/* The notices of a result, from all that have some. */
#pragma once

#include "result/result.h"

/* That figures are partial or emulated is said above them, and not among the warnings. */
void notices_add_banners(struct notices *notices, bool partial, bool emulated);
bool notice_is_banner(const struct notice *notice);
/* Gathers those of the result, its host and its rows: of all, unless some are named. */
void result_notices(struct notices *all, const struct result *result, const char *side,
		    const struct words *row_names);

#define COUNTS_ARE_NOT_TIME \
	"Counts are not time: one instruction can take a fraction of a cycle, or hundreds."
