/* A line of a pasted table as words, since mail, chat and Markdown change its spacing. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define MAX_WORDS 24

struct word {
	const char *at;
	size_t length;
};

/* The last words of a line: whatever precedes a table's own, such as a log's prefix, is spare. */
struct line {
	struct word words[MAX_WORDS];
	int count;
};

void line_split(struct line *line, const char *start, const char *end);
/* Where the word is, or -1. */
int line_find(const struct line *line, const char *text);
bool line_has(const struct line *line, const char *text);
/* How many columns the line underlines. */
int line_rule_columns(const struct line *line);

bool word_ends(struct word word, const char *text); /* in either case */
bool word_is(struct word word, const char *text);
bool word_made_of(struct word word, const char *characters);
/* NAN unless it is a whole number. */
double word_count(struct word word);
