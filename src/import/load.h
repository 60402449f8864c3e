/* From bytes, as people save them, to a document: a result of any release, or another's report. */
#pragma once

#include "result/store.h"

/* As document_from_json(). The path "-" is standard input, and the message names the file. */
int document_load(struct document *doc, const char *path, struct error *err);
int document_parse(struct document *doc, const char *bytes, size_t length, struct error *err);
/* Gives each run of an imported report a result of its own. */
void document_split_runs(struct document *loaded);

/* Adds the *.json files or, where there are none, all files: imported reports have any name. */
int directory_results(const char *dir, size_t limit, struct words *paths, struct error *err);
bool is_json_name(const char *name);
/* A new string without slashes at the end. */
char *directory_label(const char *path);
