/*
 * getpid, timed before each batch of a row. The agent does it, on the first CPU of its workers,
 * since a benchmark may change what calls cost in its own process.
 */
#pragma once

#include "worker/context.h"

struct reference {
	struct context context;
	double op_ns; /* that batches are sized by; 0 before the first */
};

/* The time of one call, from a batch of about this length. NAN if the call is refused. */
double reference_ns(struct reference *reference, int64_t length_ns);
void reference_free(struct reference *reference);
