/* One round of one row whose instructions are counted: a fresh worker on every side, all at once.
 */
#pragma once

#include "run/round.h"

/* Fails as time_round() does. */
int count_row(struct schedule *schedule, size_t index, struct error *err);
/* Marks the rows whose counts differ so far, but in too few boots to be sure. False if none do. */
bool counts_find_doubts(struct schedule *schedule);
