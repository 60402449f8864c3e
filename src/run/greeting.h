/* The start of a round: every side is started, says what it is, and is checked. */
#pragma once

#include "run/round.h"

enum schedule_failure {
	SCHEDULE_BROKEN = -1,  /* a side did not start, or did not last */
	SCHEDULE_REFUSED = -2, /* a side works, but not as the options ask */
};

/* Returns 0 or a failure. The sides are left for the caller to stop either way. */
int greet_sides(struct schedule *schedule, size_t round, struct error *err);
