/* Instructions that only went from one function to another, as when inlining changes. */
#pragma once

#include "util/json.h"

/*
 * From {"name": change} and the two counts, a new [{"name", "change"}] with the largest first. A
 * function that runs on one side only is folded into its caller if they mostly cancel out. That
 * entry then has their sum, and their own changes under "moved".
 */
json_t *functions_with_moves(json_t *changes, const json_t *before, const json_t *after);
