/* How the tasks of one window shared the machine. */
#pragma once

#include "host/host.h"

struct sharing {
	struct cpus cpus;
	struct host_ticks ticks;
	double idle; /* the share of those CPUs' time, or NAN */
	double slowest_per_s, fastest_per_s;
};

/* Call these two while all tasks are running. */
void sharing_begin(struct sharing *sharing, struct cpus cpus);
void sharing_end(struct sharing *sharing);
void sharing_add_task(struct sharing *sharing, double ops, double elapsed_ns);
/* Sets "sharing". */
void sharing_describe(const struct sharing *sharing, json_t *message);
