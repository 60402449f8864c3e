/* How much a row of a comparison that is under way has to gain from another pair. */
#pragma once

#include "result/result.h"

/*
 * A weight of 1 or more, or 0 once the row is settled and any change in it is known well enough.
 * It only steers the measuring, and no interval depends on its being right.
 */
double row_urgency(const struct row *base, const struct row *row, double threshold,
		   size_t nr_intervals);
