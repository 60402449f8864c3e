/* Kernel addresses mean nothing beyond this boot, so a profile leaves the agent with names. */
#pragma once

#include "host/symbols.h"
#include "util/json.h"

/* Moves a worker's "addresses" into its "samples", or says why not. Reads the symbols if empty. */
void name_samples(struct symbols *symbols, json_t *reply);
