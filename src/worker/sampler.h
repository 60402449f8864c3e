/* Where one CPU is, every so often: a perf event and its ring. */
#pragma once

#include "util/error.h"

#include <stdbool.h>
#include <stdint.h>

#define RING_BYTES (256UL << 10)

struct sampler {
	int fd;
	void *ring;
	bool by_clock; /* a timer interrupt takes the samples, for want of a cycle counter */
	bool has_gaps; /* its ring was full, or the kernel throttled it */
};

struct sighting {
	uint64_t address;
	int64_t time_ns;
	int pid; /* 0 for the idle task */
	bool in_kernel;
	bool just_returned; /* to user space, from a system call or a fault */
};

/* The error says which setting is in the way. */
int sampler_open(struct sampler *sampler, int cpu, int64_t period_ns, struct error *err);
/* False when there is none for now. */
bool sampler_next(struct sampler *sampler, struct sighting *sighting);
void sampler_close(struct sampler *sampler);
