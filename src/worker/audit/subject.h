/* The process that runs a benchmark for the tracer, one batch at a time. */
#pragma once

#include "worker/context.h"

/* In memory that the subject shares with the tracer. */
struct orders {
	uint64_t ops; /* of the next batch; 0 to finish */
	bool finished;
	struct outcome outcome;
};

/*
 * Stops at a breakpoint after setup, and three times in each batch: before the timed region, after
 * it, and after the reset.
 */
__attribute__((noreturn)) void subject_main(const struct bench *bench, const char *dir,
					    struct orders *orders);
