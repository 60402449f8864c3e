/* How results with some main metric are laid out. The metric's rules give the figures. */
#pragma once

#include "report/comparison/comparison.h"
#include "report/export/export.h"
#include "report/result/sections.h"

struct layout {
	const struct section *const *sections; /* of one result; NULL ends them */
	/* What a comparison opens with, and whether the rest follows without --full. */
	void (*add_answer)(struct blocks *blocks, const struct view *view, enum room room);
	bool needs_tables;
	void (*add_changes)(struct blocks *blocks, const struct view *view);
	const struct export_field *fields;			 /* of a change */
	void (*add_keys)(json_t *root, const struct view *view); /* further ones, or NULL */
	const char *baseline_title;				 /* in a summary */
	const char *method;					 /* in a commit message */
};

const struct layout *layout_of(const struct metric *metric);
