/* Sides on another machine that is not rebooted. The syscost there schedules them by itself. */
#pragma once

#include "remote/errand.h"

struct visit_settings {
	struct machine machine;
	struct words errand;
};

/* The first side's errand makes all the results, unless the plan's sides are apart. */
extern const struct launcher visit_launcher;
