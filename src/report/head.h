/* What stands above any figures: the conditions under which they were measured. */
#pragma once

#include "report/blocks/blocks.h"
#include "report/view.h"
#include "result/conditions.h"

void add_head(struct blocks *blocks, const struct listing *listing);
/* These two add nothing where there is nothing to say. */
void add_banners(struct blocks *blocks, bool partial, bool emulated);
void add_left_out(struct blocks *blocks, size_t nr_shown, size_t nr_all);

enum caption_line {
	CAPTION_MACHINE,
	CAPTION_MITIGATIONS,
	CAPTION_SETTING,
	CAPTION_TOOL,
	NR_CAPTION_LINES,
};

/* For plots and exports: a new string of ASCII, not yet quoted, which may be empty. */
char *head_caption(const struct result *result, enum caption_line line);

/* Every fact about an array of hosts, which make the columns. */
void add_hosts(struct blocks *blocks, const json_t *hosts);
/* [{"name": "KPTI", "values": ["off", "on"]}, ...]; the boot is no difference. */
json_t *differences_json(const struct result *const *results, size_t count);
/* Those, with a column for each title, if there are any. */
void add_differences(struct blocks *blocks, const json_t *differences, const struct words *titles);

/*
 * Adds a sentence for each text, so that what holds for many rows or sides is said once: of the
 * banners, or of all the others.
 */
void notices_sentences(struct words *sentences, const struct notices *all, size_t nr_sides,
		       bool banners);
/* Those others as a new array, and on stderr. */
json_t *warnings_json(const struct notices *all, size_t nr_sides);
void notices_say(const struct notices *all, size_t nr_sides);
/* Likewise, for all that a view's results and comparison have. */
void view_say_notices(const struct view *view);
