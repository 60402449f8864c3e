/* Processes that have left their worker's group, and have become the agent's children. */
#pragma once

#include "util/words.h"

/* Kills and reaps all children but those, and then their orphans in turn. */
void strays_end(const struct words *spared);
