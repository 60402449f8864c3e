/* The FILE and DIRECTORY operands of a command, as sides. */
#pragma once

#include "analysis/history/history.h"
#include "analysis/sides.h"

#define MAX_HISTORY_RUNS 20000

/*
 * A directory makes one side. A file makes one for each side of an `ab` and for each run of an
 * imported report, and otherwise one. Leaves nothing to free when it fails.
 */
int sides_load(struct sides *sides, const struct words *paths, struct error *err);
/* Whether the directory holds only the file of an `ab`, and so stands for that. */
bool is_lone_comparison(const char *dir);
/* The runs of one directory or of some files, in order but not yet judged. Likewise. */
int history_load(struct history *history, const struct words *paths, struct error *err);
