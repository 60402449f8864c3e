/* Differences between instruction counts, which have ranges where times have intervals. */
#pragma once

#include "analysis/comparison.h"

/* Gives the changes of a comparison of counts their verdicts, functions and events. */
void counts_judge(struct comparison *comparison);
/* How many each side must have, in a table of so many rows, for a difference to count. */
size_t boots_needed(size_t nr_rows);

bool counts_are_apart(struct estimate before, struct estimate after);
/* Between the kernels of two hosts, so that no-ops and ITS thunks may differ for no reason. */
bool code_may_have_moved(const json_t *host, const json_t *other);

/* Whether the total, a function or an event has changed, for other reasons than placement. */
bool count_has_moved(const struct change *change);
/* Whether the change in instructions has a verdict. If not, it is noise and must not be shown. */
bool count_total_is_settled(const struct change *change);
/* Whether an event that stalls the CPU has become more frequent. */
bool count_stalls_more(const struct change *change);

/* Of rows with a verdict: [{"name", "side", "rows": {"syscall/fstat": 17}}], the largest first. */
json_t *counts_by_function(const struct comparison *comparison, size_t side);
