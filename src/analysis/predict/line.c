#include "analysis/predict/line.h"

#include <math.h>
#include <string.h>

#define MAX_DIGITS 15 /* so that a double holds a count exactly */

static bool is_blank(char c)
{
	/* Tables in mail and Markdown are drawn with these. */
	return (unsigned char)c <= ' ' || (unsigned char)c > '~' || c == '>' || c == '|' ||
	       c == '`' || c == '*';
}

void line_split(struct line *line, const char *start, const char *end)
{
	struct word backwards[MAX_WORDS];

	for (line->count = 0; line->count < MAX_WORDS;) {
		while (end > start && is_blank(end[-1]))
			end--;
		if (end == start)
			break;

		const char *stop = end;

		while (end > start && !is_blank(end[-1]))
			end--;
		backwards[line->count++] = (struct word){ end, (size_t)(stop - end) };
	}
	for (int i = 0; i < line->count; i++)
		line->words[i] = backwards[line->count - 1 - i];
}

bool word_ends(struct word word, const char *text)
{
	const size_t length = strlen(text);

	return word.length >= length && !strncasecmp(word.at + word.length - length, text, length);
}

bool word_is(struct word word, const char *text)
{
	return word.length == strlen(text) && !memcmp(word.at, text, word.length);
}

bool word_made_of(struct word word, const char *characters)
{
	for (size_t i = 0; i < word.length; i++)
		if (!strchr(characters, word.at[i]))
			return false;
	return true;
}

double word_count(struct word word)
{
	double count = 0;

	if (word.length > MAX_DIGITS || !word_made_of(word, "0123456789"))
		return NAN;
	for (size_t i = 0; i < word.length; i++)
		count = 10 * count + (word.at[i] - '0');
	return count;
}

int line_rule_columns(const struct line *line)
{
	int columns = 0;

	for (int i = line->count - 1; i >= 0; i--, columns++)
		if (line->words[i].length < 3 || !word_made_of(line->words[i], "-:"))
			break;
	return columns;
}

int line_find(const struct line *line, const char *text)
{
	for (int i = 0; i < line->count; i++)
		if (word_is(line->words[i], text))
			return i;
	return -1;
}

bool line_has(const struct line *line, const char *text)
{
	return line_find(line, text) >= 0;
}
