#include "import/unixbench/plain.h"

#include "util/mem.h"
#include "util/unicode.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define DROP 0
#define MAX_FENCE 40

struct spelling {
	const char *text;
	char meaning;
};

static const struct spelling spellings[] = {
	{ "\r\r\n", '\n' }, { "\r\n", '\n' },	{ "\r", '\n' },	   { "<br>", '\n' },
	{ "<br/>", '\n' },  { "<br />", '\n' }, { "&nbsp;", ' ' }, { "&#160;", ' ' },
	{ "&gt;", ' ' },    { "\u00a0", ' ' },	{ "\u202f", ' ' }, { "\u3000", ' ' },
	{ "\u200b", DROP }, { "\ufeff", DROP }, { "\u2010", '-' }, { "\u2011", '-' },
	{ "\u2013", '-' },  { "\u2014", '-' },	{ "\u00d7", 'x' }, { "\u201c", '"' },
	{ "\u201d", '"' },
};

/* In place. A mail saved raw has "=3D" for every "=", and "=" before each break that it added. */
static void undo_quoted_printable(char *text)
{
	char *to = text;

	for (const char *at = text; *at;) {
		if (*at == '=' && (at[1] == '\n' || (at[1] == '\r' && at[2] == '\n'))) {
			at += at[1] == '\n' ? 2 : 3;
		} else if (*at == '=' && isxdigit((unsigned char)at[1]) &&
			   isxdigit((unsigned char)at[2])) {
			const long code = strtol((const char[]){ at[1], at[2], 0 }, NULL, 16);

			*to++ = (char)(code ? code : ' ');
			at += 3;
		} else {
			*to++ = *at++;
		}
	}
	*to = '\0';
}

static size_t count_continuations(const char *at)
{
	size_t count = 0;

	while (count < 3 && (at[count] & 0xc0) == 0x80)
		count++;
	return count;
}

/* How many bytes here stand for one character or none, in *meaning; 0 if this is plain text. */
static size_t respell(const char *at, char *meaning)
{
	const unsigned char first = (unsigned char)*at;

	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++) {
		const char *text = spellings[i].text;

		if (*at == *text && !strncmp(at, text, strlen(text))) {
			*meaning = spellings[i].meaning;
			return strlen(text);
		}
	}
	*meaning = first == '\n' ? '\n' : ' ';
	/* U+2000 to U+200A are spaces of various widths. */
	if (!strncmp(at, "\xe2\x80", 2) && (unsigned char)at[2] >= 0x80 &&
	    (unsigned char)at[2] <= 0x8a)
		return 3;
	/* 0xa0 alone is Latin-1's non-breaking space. */
	return first <= ' ' || first == 0x7f || first == 0xa0 || strchr(">|*`", first) ? 1 : 0;
}

/* Of a Markdown fence with its language, if the line holds no more; else 0. */
static size_t fence_length(const char *at)
{
	if (strncmp(at, "```", 3) && strncmp(at, "~~~", 3))
		return 0;

	const char *end = at + 3;

	/* Bounded, or an endless row of marks would be read again from each of them. */
	while (end - at < MAX_FENCE && (*end == *at || *end == ' '))
		end++;
	while (isalnum((unsigned char)*end) || (*end && strchr("+-_{}.", *end)))
		end++;
	while (end - at < MAX_FENCE && *end == ' ')
		end++;
	return *end == '\n' || *end == '\r' ? (size_t)(end - at) : 0;
}

char *ub_plain_text(const char *text, size_t length)
{
	char *plain = xcalloc(length + 1, 1), *to = plain;

	/* A serial console's log can hold NULs. */
	for (size_t i = 0; i < length; i++)
		plain[i] = (char)(text[i] ? text[i] : ' ');
	if (strstr(plain, "=3D=3D") || strcasestr(plain, "Encoding: quoted-printable"))
		undo_quoted_printable(plain);
	drop_colours(plain, strlen(plain));

	for (const char *at = plain; *at;) {
		char meaning = DROP;
		const bool line_start = to == plain || to[-1] == '\n';
		const size_t used = (line_start ? fence_length(at) : 0) ?: respell(at, &meaning);
		const bool after_space = to > plain && to[-1] == ' ';

		if (!used) {
			const size_t whole =
				1 + ((unsigned char)*at >= 0xc2 ? count_continuations(at + 1) : 0);

			memmove(to, at, whole);
			to += whole;
			at += whole;
			continue;
		}
		at += used;
		if (meaning == '\n' && after_space)
			to--;
		if (meaning == ' ' && (after_space || line_start))
			continue;
		if (meaning != DROP)
			*to++ = meaning;
	}
	*to = '\0';
	return plain;
}
