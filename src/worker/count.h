/* Single operations between marks, for the plugin in QEMU to count. */
#pragma once

#include "worker/timing.h"

/* Of the operations themselves, or of the work that they defer. NULL if the benchmark failed. */
json_t *count_operations(struct context *context, bool deferred);
