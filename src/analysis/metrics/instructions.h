/* Differences between instruction counts, which have ranges where times have intervals. */
#pragma once

#include "analysis/metrics/rules.h"
#include "util/json.h"

/* How many each side must have, in a table of so many rows, for a difference to count. */
size_t boots_needed(size_t nr_rows);
/* Says so, of a difference that has too few. */
void want_samples(struct change *change, size_t needed);

bool counts_are_exact(struct estimate before, struct estimate after);
bool counts_are_apart(struct estimate before, struct estimate after);
bool is_same_build(const json_t *host, const json_t *other);
bool uses_its_thunks(const json_t *host);
/* Between the kernels of two hosts, so that no-ops and ITS thunks may differ for no reason. */
bool code_may_have_moved(const json_t *host, const json_t *other);

/* Whether the total, a function or an event has changed, for other reasons than placement. */
bool count_has_moved(const struct change *change);
/* Whether the change in instructions has a verdict. If not, it is noise and must not be shown. */
bool count_total_is_settled(const struct change *change);
/* Whether an event that stalls the CPU has become more frequent. */
bool events_stall_more(const json_t *events);

/* Of rows with a verdict: [{"name", "side", "rows": {"syscall/fstat": 17}}], the largest first. */
json_t *counts_by_function(const struct change *const *changes, size_t count, size_t side);
/* Adds "f +17" for the causes that go the same way as the row, the largest first. */
void leading_causes(struct words *phrases, const struct change *change, size_t most);

/* "408.5", and "+8" or "0" */
struct figure amount_text(double amount);
struct figure signed_text(double amount);
/* "312", or "9,198" and "9,180..9,230". */
struct figures count_figures(const json_t *count);
/* These give new strings: "2 locked, 512 bytes by rep", and "f +17, g -2 and 3 more". */
char *events_text(const json_t *events, bool as_changes);
char *functions_text(const json_t *changes, size_t most);

/* For struct rules. */
struct figures count_value(const struct change *change, bool of_side);
struct figure count_brief(const struct change *change);
struct figures count_change(const struct change *change);
char *count_grounds(const struct change *change);
void count_details(struct words *lines, const struct change *change, const char *side_title);
char *count_blame(const struct change *change, size_t room);

/* Instructions that only went from one function to another, as when inlining changes. */

/*
 * From {"name": change} and the two counts, a new [{"name", "change"}] with the largest first. A
 * function that runs on one side only is folded into its caller if they mostly cancel out. That
 * entry then has their sum, and their own changes under "moved".
 */
json_t *functions_with_moves(json_t *changes, const json_t *before, const json_t *after);
