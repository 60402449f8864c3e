/* Text files as editors, shells and terminals save them. */
#pragma once

#include <stddef.h>

/*
 * A new string without a byte order mark, converted to UTF-8 if it was UTF-16 of either order.
 * Any other bytes pass unchanged, so it may hold NULs before *text_length.
 */
char *unicode_to_utf8(const char *bytes, size_t length, size_t *text_length);

/* Removes the codes that start with "ESC [" from a string, and returns the length that is left. */
size_t drop_colours(char *text, size_t length);
