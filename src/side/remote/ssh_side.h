/* Sides on another machine that is not rebooted. The syscost there schedules them by itself. */
#pragma once

#include "side/remote/remote_run.h"

struct ssh_settings {
	struct machine machine;
	struct words remote_run;
};

/* The first side's remote run makes all the results, unless the plan's sides are apart. */
extern const struct side_kind ssh_side;
