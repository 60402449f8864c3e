/* How much of a row's CPU time went to other work during one round. */
#pragma once

#include "host/host.h"

struct watch {
	struct cpus cpus;
	bool never_idle; /* the row always has a process that can run */
	bool has_ticks;
	struct host_ticks ticks;
	double start_ns, children_ns;
	double turns_ns,
		own_ns; /* how long the worker has had the turn, and our CPU time in that */
};

/* Before the worker is started. */
void watch_start(struct watch *watch, const struct cpus *cpus, bool never_idle);
/* Call with true before each request to the worker, and with false after its reply. */
void watch_turn(struct watch *watch, bool begins);
/*
 * Once the worker and its children are reaped: adds to its last reply "waiting", from 0 to 1, and
 * how many ticks of its CPUs were "busy" and "stolen".
 */
void watch_finish(const struct watch *watch, json_t *closed);
