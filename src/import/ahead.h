/* Many files, parsed a few ahead on other CPUs and handed over in order. */
#pragma once

#include "import/load.h"
#include "util/words.h"

#include <pthread.h>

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
