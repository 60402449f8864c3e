/* A syscost with the user's benchmark files linked in. */
#pragma once

#include "util/error.h"
#include "util/words.h"

#include <stdint.h>

/*
 * Gives its path, in the user's cache. It is made only if a file, one of its headers, the compiler
 * or syscost has changed. The compiler's messages go to stderr.
 */
char *link_own_program(const struct words *files, struct error *err);

/* Directories that are made once, and kept among the user's caches while they are in use. */

/* A new string: the directory that holds them all, or NULL. */
char *cache_root(struct error *err);
/*
 * Gives the path of the one with this key, after having make fill it if it is new, or if the
 * program in it is no longer as it was made.
 */
char *cache_get(uint64_t key, const char *program,
		int (*make)(const char *dir, void *context, struct error *err), void *context,
		struct error *err);

/* What tells one version of a user's benchmark file from another. */

#define MOST_SOURCE_BYTES ((size_t)64 << 20)

/*
 * Of $CFLAGS and the files that went into the preprocessor's output, which it takes apart. Those of
 * the system and those below headers are left out, so that another machine gets the same.
 */
uint64_t source_hash(char *preprocessed, const char *headers);
