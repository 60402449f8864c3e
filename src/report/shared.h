/* Shared lines in words. */
#pragma once

#include "analysis/metrics/shared.h"
#include "report/blocks/blocks.h"

/* Adds who uses an item, and the rows of a map's entry, with up to so many names in each. */
void shared_describe(struct words *lines, const json_t *entry, size_t most);
/* How to get the names that some item of the map lacks, or NULL. */
const char *shared_hint(json_t *map);
