/* Results as JSON. docs/result-format.md describes the format. */
#pragma once

#include "result/outline.h"
#include "result/result.h"

#define RESULT_FORMAT "syscost-result"

#define MAX_RESULT_MIB 128
#define MAX_RESULT_DEPTH 64
#define MAX_RESULT_SIDES 100
#define MAX_RESULT_ROWS 10000

/* findings has the keys that follow from comparing its sides. It may be NULL. */
json_t *document_json(const struct document *doc, json_t *findings);
/* Replaces the file atomically. */
int document_save(const struct document *doc, json_t *findings, const char *path,
		  struct error *err);
/*
 * Fills doc with at least one result, or leaves it empty and fails. Figures are computed anew for
 * rows that have rounds. outline is what gave the root, or NULL if that is whole.
 */
int document_from_json(struct document *doc, const json_t *root, struct outline *outline,
		       struct error *err);
