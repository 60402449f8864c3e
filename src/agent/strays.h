/* Processes that have left their worker's group, and have become the agent's children. */
#pragma once

#include "util/words.h"

/* Adds the pids of all its children. It finds none without CONFIG_PROC_CHILDREN. */
void children_list(struct words *pids);
/* Kills and reaps all but those, and then their orphans in turn. */
void strays_end(const struct words *spared);
