/* The conditions of a result in a few lines. Any of them may be missing from it. */
#pragma once

#include "report/table.h"
#include "result/conditions.h"

/* Lines of at most 72 columns, or a list in Markdown or HTML; nothing in the other formats. */
void head_print(FILE *out, const struct result *result, enum format format);

enum caption_line {
	CAPTION_MACHINE,
	CAPTION_MITIGATIONS,
	CAPTION_SETTING,
	CAPTION_TOOL,
	NR_CAPTION_LINES,
};

/* For plots and exports: a new string of ASCII, not yet quoted, which may be empty. */
char *head_caption(const struct result *result, enum caption_line line);

/* The same as a cell. */
void table_caption(struct table *table, const struct result *result, enum caption_line line);
