/* Reports that do not say how many copies ran. */
#pragma once

#include "result/result.h"

/*
 * Rows that do not say how many copies ran can only be set against others by assuming the same.
 * Does so, with a warning, if the others have just one number.
 */
void ub_match_copies(struct document *docs, size_t count, struct notices *notices);
