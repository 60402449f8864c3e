/* Text as editors and shells save it, and as people paste it. */
#pragma once

#include "util/error.h"

/*
 * A new string without a byte order mark, converted to UTF-8 if that was one of UTF-16. Any other
 * bytes pass unchanged, so it may hold NULs before *text_length. NULL if it cannot be converted.
 */
char *text_decode(const char *bytes, size_t length, size_t *text_length, struct error *err);
/* Likewise, of a file, or of standard input for "-". The error names it. */
char *text_load(const char *path, int limit_mib, size_t *length, struct error *err);
/* For a text that could not be understood: puts its path before the message. Gives -1. */
int text_blame(const char *path, const char *text, size_t length, struct error *err);

/*
 * A new string without what a terminal, a mailer or a web page did to a program's output. Each line
 * ends with "\n". Quote marks become blanks, so that columns stay where they were.
 */
char *text_unpaste(const char *pasted, size_t length);
