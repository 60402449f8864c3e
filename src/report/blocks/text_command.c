/* Commands for the reader to paste: indented, and wrapped with backslashes. */
#include "report/blocks/blocks.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_INDENT "  "
#define INDENT "    "
#define BREAK " \\"
/* What any line has room for. */
#define LONGEST_WORD (TEXT_WIDTH - strlen(INDENT BREAK))

/* A new string, in quotes even if it needs none, so that no line starts with the user's text. */
static char *quote_piece(const char *text, size_t length)
{
	AUTO_FREE char *piece = xstrndup(text, length), *word = text_for_pasting(piece);

	return xasprintf(*word == '\'' ? "%s" : "'%s'", word);
}

/* How much of the text fits on a line once it is quoted, up to a space if there is one. */
static size_t piece_length(const char *text)
{
	size_t length = strnlen(text, LONGEST_WORD) + 1, width;

	do {
		AUTO_FREE char *quoted = quote_piece(text, --length);

		width = strlen(quoted);
	} while (width > LONGEST_WORD);

	const char *space = text[length] ? memrchr(text, ' ', length) : NULL;

	return space ? (size_t)(space - text) + 1 : length;
}

/* A shell joins the pieces only if nothing indents them, as 'git log' does without --format=%B. */
static void print_long_word(FILE *out, const char *text)
{
	while (*text) {
		const size_t length = piece_length(text);
		AUTO_FREE char *quoted = quote_piece(text, length);

		text += length;
		fprintf(out, "%s%s", quoted, *text ? "\\\n" : "");
	}
}

/* An option stays with its value where a line can hold both. */
static size_t phrase_width(const struct words *quoted, size_t at)
{
	const size_t own = strlen(quoted->at[at]);
	const char *next = quoted->at[at + 1];

	if (!next || !text_starts(quoted->at[at], "--") || text_starts(next, "--") ||
	    own + 1 + strlen(next) > LONGEST_WORD)
		return own;
	return own + 1 + strlen(next);
}

static void print_wrapped(FILE *out, const struct words *words, const struct words *quoted)
{
	size_t column = 0;

	for (size_t i = 0; i < quoted->count; i++) {
		if (!i) {
			column = (size_t)fprintf(out, FIRST_INDENT);
		} else if (column + 1 + phrase_width(quoted, i) + strlen(BREAK) > TEXT_WIDTH) {
			fputs(BREAK "\n" INDENT, out);
			column = strlen(INDENT);
		} else {
			column += (size_t)fprintf(out, " ");
		}
		if (strlen(quoted->at[i]) > LONGEST_WORD)
			print_long_word(out, words->at[i]);
		else
			fputs(quoted->at[i], out);
		column += strlen(quoted->at[i]);
	}
	fputc('\n', out);
}

static struct words quote(const struct words *words)
{
	struct words quoted = { 0 };

	for (size_t i = 0; i < words->count; i++)
		words_give(&quoted, text_for_pasting(words->at[i]));
	return quoted;
}

void text_print_command(FILE *out, const struct words *words)
{
	AUTO_WORDS quoted = quote(words);

	print_wrapped(out, words, &quoted);
}

char *command_line(const struct words *words)
{
	struct words quoted = quote(words);

	return words_take(&quoted, " ");
}
