/* Results as JSON, and in files. docs/result-format.md describes the format. */
#pragma once

#include "result/result.h"

#define RESULT_FORMAT "syscost-result"

#define MAX_RESULT_MIB 128
#define MAX_RESULT_DEPTH 64
#define MAX_RESULT_SIDES 100
#define MAX_RESULT_ROWS 10000

/* A paired document also gets its comparisons. */
json_t *document_json(const struct document *doc);
/* Like json_print(), but keeps each list of numbers on one line. */
void json_print_dense(FILE *out, const json_t *root);
/* Replaces the file atomically. */
int document_save(const struct document *doc, const char *path, struct error *err);

/*
 * Each fills doc with at least one result, or leaves it empty and fails. Figures are computed
 * anew for rows that have rounds. The path "-" is standard input; only document_load() names the
 * file in its message.
 */
int document_load(struct document *doc, const char *path, struct error *err);
int document_parse(struct document *doc, const char *bytes, size_t length, struct error *err);
int document_from_json(struct document *doc, const json_t *root, struct error *err);
