/* What tells one version of a user's benchmark file from another. */
#pragma once

#include <stdint.h>

#define MOST_SOURCE_BYTES ((size_t)64 << 20)

/*
 * Of $CFLAGS and the files that went into the preprocessor's output, which it takes apart. Those of
 * the system and those below headers are left out, so that another machine gets the same.
 */
uint64_t source_hash(char *preprocessed, const char *headers);
