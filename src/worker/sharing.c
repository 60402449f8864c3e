#include "worker/sharing.h"

#include "util/clock.h"

#include <math.h>

void sharing_begin(struct sharing *sharing, struct cpus cpus)
{
	*sharing = (struct sharing){ .cpus = cpus, .slowest_per_s = NAN, .fastest_per_s = NAN };
	sharing->idle = host_read_ticks(NULL, &cpus, &sharing->ticks) ? 0 : NAN;
}

void sharing_end(struct sharing *sharing)
{
	struct host_ticks now;

	if (!host_read_ticks(NULL, &sharing->cpus, &now))
		sharing->idle = NAN;

	const double idle = fmax((double)now.idle - (double)sharing->ticks.idle, 0);
	const double busy = (double)now.busy - (double)sharing->ticks.busy;

	/* Some sandboxes show only zeros, which gives NAN. */
	sharing->idle += idle / (idle + busy);
}

void sharing_add_task(struct sharing *sharing, double ops, double elapsed_ns)
{
	sharing->slowest_per_s = fmin(sharing->slowest_per_s, ops * NS_PER_S / elapsed_ns);
	sharing->fastest_per_s = fmax(sharing->fastest_per_s, ops * NS_PER_S / elapsed_ns);
}

void sharing_describe(const struct sharing *sharing, json_t *message)
{
	json_object_set_new(message, "sharing",
			    json_pack("{so so so}", "idle", json_number(sharing->idle),
				      "slowest_ops_per_s", json_number(sharing->slowest_per_s),
				      "fastest_ops_per_s", json_number(sharing->fastest_per_s)));
}
