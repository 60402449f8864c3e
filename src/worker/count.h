/* Single operations between marks, for the plugin in QEMU to count. */
#pragma once

#include "worker/timing.h"

/* Of the operations themselves, or of the work that they defer. NULL if the benchmark failed. */
json_t *count_operations(struct context *context, bool deferred);
/* Gives this process more mappings and pages, as another build of syscost might have. */
void count_crowd_memory(void);

int64_t tick_ns(void);
/* Makes half a millisecond of the guest's time pass, several times as fast as sleeping would. */
void count_spin(void);
