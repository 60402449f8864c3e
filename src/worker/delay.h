/* How long the worker is kept off its CPU while it serves requests for batches. */
#pragma once

#include "util/json.h"

struct delay {
	double served_ns, delayed_ns;
	bool awake; /* it did not sleep during the last one, and is not expected to */
	/* When the latest request began. */
	double start_ns, ran_ns, queued_ns;
	long sleep_count;
};

/* Totals of the main thread, for it to call. The times are NAN where the kernel does not tell. */
double thread_ran_ns(void);
double thread_queued_ns(void);
long thread_sleeps(void);

void delay_begin(struct delay *delay);
void delay_end(struct delay *delay);
/* Sets served_ns and delayed_ns, and ran_ns to all the CPU time that this thread has had. */
void delay_describe(const struct delay *delay, json_t *message);
