/* From bytes, as people save them, to a document: a result of any release, or another's report. */
#pragma once

#include "result/store.h"

/* As document_from_json(). The path "-" is standard input, and the message names the file. */
int document_load(struct document *doc, const char *path, struct error *err);
int document_parse(struct document *doc, const char *bytes, size_t length, struct error *err);
