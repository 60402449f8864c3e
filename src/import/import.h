/* Loading results from files, whichever release or program wrote them. */
#pragma once

#include "result/store.h"
#include "util/error.h"
#include "util/json.h"
#include "util/words.h"

#include <pthread.h>

/* From bytes, as people save them, to a document: a result of any release, or another's report. */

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

/* Many files, parsed a few ahead on other CPUs and handed over in order. */

#define MOST_AHEAD 4

struct loading {
	const char *path;
	struct document doc;
	struct error err;
	int ret;
	pthread_t thread;
	bool threaded;
};

/* Set the paths, and leave the rest zero. */
struct ahead {
	const struct words *paths;
	size_t started, taken, width;
	struct loading slots[MOST_AHEAD];
};

/* As document_load() of the next path. */
int ahead_take(struct ahead *ahead, struct document *doc, struct error *err);
/* Drops what was not taken. */
void ahead_free(struct ahead *ahead);

/* The output of benchmarks that syscost does not import. */

/* Fails if the text is such output, with the tool's name and our command for the same job. */
int foreign_refuse(const char *text, struct error *err);

/* Files of earlier releases. */

/* Adds the keys that a file lacks, where what it does hold implies them. Changes nothing else. */
void result_upgrade(json_t *root);
