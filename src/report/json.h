/* A result file: the results, and all that follows from them. */
#pragma once

#include "result/result.h"

/* A paired document also gets its comparisons. */
json_t *document_json(const struct document *doc);
/* Like json_print(), but keeps each list of numbers on one line. */
void json_print_dense(FILE *out, const json_t *root);
/* Replaces the file atomically. */
int document_save(const struct document *doc, const char *path, struct error *err);
