/* A syscost with the user's benchmark files linked in. */
#pragma once

#include "util/words.h"

/*
 * Gives its path, in the user's cache. It is made only if a file, one of its headers, the compiler
 * or syscost has changed. The compiler's messages go to stderr.
 */
char *link_own_program(const struct words *files, struct error *err);
