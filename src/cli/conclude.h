/* How ab and count end. */
#pragma once

#include "cli/measure.h"
#include "cli/verdict.h"
#include "report/format.h"

/* Prints what was measured, if anything, and frees it. Gives the final exit status. */
int conclude(struct measurement *measurement, const struct args *args,
	     const struct verdict_policy *policy, enum format format, int status);
