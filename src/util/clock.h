/* The one clock. */
#pragma once

#include <stdint.h>
#include <time.h>

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)

static inline int64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

/* A signal ends it early. */
static inline void sleep_ns(int64_t duration_ns)
{
	const struct timespec time = { duration_ns / NS_PER_S, duration_ns % NS_PER_S };

	if (duration_ns > 0)
		nanosleep(&time, NULL);
}
