/* Other people's text, made safe for each format, and wrapped. */
#pragma once

#include "util/words.h"

#define TEXT_WIDTH 72

/* Printable ASCII: the rest becomes \x1b or \u00e9. Like the next four, it returns a new string. */
char *text_ascii(const char *text);
/* The same, but printable characters beyond ASCII are kept. */
char *text_unicode(const char *text);
char *text_html(const char *text);
char *text_markdown(const char *text);
/* One field, quoted if need be, that a spreadsheet will not take for a formula. */
char *text_csv(const char *text);

/* Adds lines of at most this width, broken at spaces where there are any. */
void text_wrap(struct words *lines, const char *text, size_t width);
/* Likewise, but after commas where that is enough. */
void text_wrap_list(struct words *lines, const char *text, size_t width);
/* Prints the prefix and the text in ASCII, with later lines indented to match. */
void text_print_hanging(FILE *out, const char *prefix, const char *text);
