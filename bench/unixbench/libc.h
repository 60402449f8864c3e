/*
 * Unlike every other group, this one calls through libc, as UnixBench does. The kernel's
 * mitigations disturb branch prediction, so the jump to a wrapper and the return from it can be a
 * fifth of the cost of a cheap call; without them, no result would compare with an old report.
 */
#pragma once

#include <errno.h>
#include <syscost/bench.h>
#include <unistd.h>

/* EXPECT for a function that sets errno. */
#define EXPECT_LIBC(call, want)                                                   \
	do {                                                                      \
		const long got_ = (long)(call);                                   \
		if (__builtin_expect(got_ != (long)(want), 0))                    \
			return bench_error(ctx, #call, got_ < 0 ? -errno : got_); \
	} while (0)
