/* Directories that are made once, and kept among the user's caches while they are in use. */
#pragma once

#include "util/error.h"

#include <stdint.h>

/* Gives the path of the one with this key, after having make fill it if it is new. */
char *cache_get(uint64_t key, int (*make)(const char *dir, void *context, struct error *err),
		void *context, struct error *err);
