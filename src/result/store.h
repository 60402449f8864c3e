/* Results as JSON. docs/result-format.md describes the format. */
#pragma once

#include "result/result.h"
#include "util/json.h"

/*
 * Reads a result's JSON a round at a time. Rounds are most of a file, and as a tree they take
 * fourteen times the room of their text.
 */

struct outline {
	const char *text; /* with a NUL after it */
	size_t length;
	bool broken; /* a piece is not JSON: only parsing the whole can say where */
};

/*
 * The tree, or NULL. In each row, the rounds after the first give way to their place in the text.
 */
json_t *outline_load(struct outline *outline);
/* The round at that place, which then moves on. NULL after the last, and if it is broken. */
json_t *outline_next_round(struct outline *outline, size_t *place);

/* Results as JSON. docs/result-format.md describes the format. */

#define RESULT_FORMAT "syscost-result"

#define MAX_RESULT_MIB 256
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
