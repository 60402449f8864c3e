/* Runs a command so that stopping us does not spoil its time, and killing us ends all of it. */
#pragma once

#include "util/spawn.h"

#include <sys/resource.h>

struct kept_run {
	int status;
	int64_t running_ns, stopped_ns;
	struct rusage usage;
};

int keeper_run(struct kept_run *run, const struct spawn *how, struct error *err);
