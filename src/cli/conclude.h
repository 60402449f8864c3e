/* How ab and count end. */
#pragma once

#include "cli/measure.h"
#include "cli/verdict.h"
#include "report/format.h"
#include "report/pick.h"

/* What is to be made of the result. */
struct ending {
	struct verdict_policy policy;
	struct pick pick;
	enum format format;
};

/* Prints what was measured, if anything, and frees both. Gives the final exit status. */
int conclude(struct measurement *measurement, const struct args *args, struct ending *ending,
	     int status);
