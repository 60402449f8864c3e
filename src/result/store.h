/* Results as JSON. docs/result-format.md describes the format. */
#pragma once

#include "result/outline.h"
#include "result/result.h"

#define RESULT_FORMAT "syscost-result"

#define MAX_RESULT_MIB 128
#define MAX_RESULT_DEPTH 64
#define MAX_RESULT_SIDES 100
#define MAX_RESULT_ROWS 10000

/* With "format" and "version". */
json_t *versioned_object(void);
json_t *result_json(const struct result *result);
/*
 * Fills doc with at least one result, or leaves it empty and fails. Figures are computed anew for
 * rows that have rounds. outline is what gave the root, or NULL if that is whole.
 */
int document_from_json(struct document *doc, const json_t *root, struct outline *outline,
		       struct error *err);
