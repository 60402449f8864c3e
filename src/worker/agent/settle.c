#include "worker/agent/agent.h"

#include "host/host.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/spawn.h"

#include <stdlib.h>
#include <string.h>

#define CLOCK_SOURCE "/sys/devices/system/clocksource/clocksource0/current_clocksource"
#define CLOCK_PATIENCE_NS (5 * NS_PER_S)
/* Quiet is a tenth of one CPU, and a little for the housekeeping of each. */
#define QUIET_TICKS_A_SECOND 10
#define QUIET_SHARE 0.0025

void await_final_clock(void)
{
	const int64_t deadline_ns = now_ns() + CLOCK_PATIENCE_NS;

	for (bool early = true; early && now_ns() < deadline_ns;) {
		char *source = read_attribute(CLOCK_SOURCE);

		early = source && !strcmp(source, "tsc-early");
		free(source);
		if (early)
			sleep_ns(20 * NS_PER_MS);
	}
}

static bool passes_quiet_second(void)
{
	struct host_ticks before, after;

	host_read_ticks(NULL, NULL, &before);
	sleep_ns(NS_PER_S);
	host_read_ticks(NULL, NULL, &after);

	const double busy =
		(double)(after.busy - after.steal) - (double)(before.busy - before.steal);

	return busy <=
	       QUIET_TICKS_A_SECOND + QUIET_SHARE * ((double)after.idle - (double)before.idle);
}

bool await_quiet(double quiet_s, void (*still_waiting)(const char *line))
{
	int quiet = 0;

	for (int waited = 0; quiet < quiet_s && waited - quiet < MOST_SETTLING_S && !interrupted();
	     waited++) {
		still_waiting("waiting for the machine to settle");
		quiet = passes_quiet_second() ? quiet + 1 : 0;
	}
	return quiet >= quiet_s;
}
