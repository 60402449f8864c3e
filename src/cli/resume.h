/* Where a run with reboots keeps its boots, and whether --resume may go on with an earlier one. */
#pragma once

#include "cli/measure.h"
#include "side/remote/journal.h"

/* On resuming, it sets the measurement's seed and output to those of the earlier run. */
int open_journal(struct journal *journal, struct measurement *measurement, const struct args *args,
		 struct error *err);
