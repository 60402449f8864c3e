/* From the plugin's samples of addresses to a count by function. */
#pragma once

#include "count/qemu/ledger.h"
#include "host/symbols.h"
#include "util/json.h"

/* The median one, if possible of those that the timer left alone. NULL if there is none. */
const struct sample_head *samples_typical(const struct ledger *ledger);
const struct sample_head *samples_smallest(const struct ledger *ledger);
/* Whether the symbols can be those of the kernel that ran. */
bool sample_fits(const struct sample_head *sample, const struct symbols *symbols);
/* As in result/counts.h, for one of the sample's operations. */
json_t *sample_count(const struct sample_head *sample, const struct symbols *symbols, double ops);
