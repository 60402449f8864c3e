/* An attribution from boots that were made by hand. */
#pragma once

#include "analysis/sides.h"

/*
 * Each side is a directory of one kernel's boots with some mitigations off. Their roles follow from
 * what the boots reached, and the nth boots of all make a round.
 */
int attribution_from_sides(struct document *doc, const struct sides *sides, struct error *err);
