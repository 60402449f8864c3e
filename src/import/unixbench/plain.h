/* Undoes what mail, blogs and terminals do to a report. */
#pragma once

#include <stddef.h>

/*
 * A new string with the same lines, whose words are separated by single spaces. Marks of quotation
 * and of Markdown count as spaces. The text is UTF-8 or has one byte to a character.
 */
char *ub_plain_text(const char *text, size_t length);
