/* Notices for people. */
#pragma once

#include "analysis/comparison.h"
#include "result/notices.h"

/*
 * Adds a sentence for each text, so that what holds for many rows or sides is said once: of the
 * banners, or of all the others.
 */
void notices_sentences(struct words *sentences, const struct notices *all, size_t nr_sides,
		       bool banners);
/* Says those others on stderr. */
void notices_say(const struct notices *all, size_t nr_sides);
void sides_say_notices(const struct sides *sides, const struct comparison *comparison);
