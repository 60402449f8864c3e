#include "util/text_file.h"

#include "util/words.h"

#include <ctype.h>
#include <string.h>

#define DROP 0
/* Of a line that an encoder has broken, before its "=". */
#define SHORTEST_BROKEN 71
#define LONGEST_BROKEN 76

static const struct {
	const char *text;
	char meaning;
} spellings[] = {
	{ "\r\r\n", '\n' }, { "\r\n", '\n' },	{ "\r", '\n' },	   { "<br>", '\n' },
	{ "<br/>", '\n' },  { "<br />", '\n' }, { "&nbsp;", ' ' }, { "&#160;", ' ' },
	{ "&gt;", ' ' },    { "\u00a0", ' ' },	{ "\u202f", ' ' }, { "\u3000", ' ' },
	{ "\u200b", DROP }, { "\ufeff", DROP }, { "\u2010", '-' }, { "\u2011", '-' },
	{ "\u2013", '-' },  { "\u2014", '-' },	{ "\u00d7", 'x' }, { "\u201c", '"' },
	{ "\u201d", '"' },
};

/* A mail saved raw has "=3D" for every "=", and "=" before each break that it added. */
static void undo_quoted_printable(char *text)
{
	char *to = text;

	for (const char *at = text; *at;) {
		const char *end = *at == '=' ? at + 1 + strspn(at + 1, " \t") : "";

		if (*end == '\n' || *end == '\r') {
			at = end + (text_starts(end, "\r\n") ? 2 : 1);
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

struct habits {
	bool quoted_printable;
	bool commented; /* "#" starts most lines, as in a commit message or a script */
};

static struct habits habits_of(const char *text)
{
	size_t lines = 0, comments = 0, broken = 0, too_long = 0;

	for (const char *at = text; *(at += strspn(at, "\r\n")); lines++) {
		size_t length = strcspn(at, "\r\n");
		const char *next = at + length;

		while (length > 1 && isblank((unsigned char)at[length - 1]))
			length--;
		comments += *at == '#' && (length == 1 || at[1] == ' ');
		too_long += length > LONGEST_BROKEN + 1;
		broken +=
			length > SHORTEST_BROKEN && at[length - 1] == '=' && at[length - 2] != '=';
		at = next;
	}
	return (struct habits){ broken > 1 || (broken && !too_long) || strstr(text, "=3D=3D") ||
					strcasestr(text, "Encoding: quoted-printable"),
				lines > 2 && 4 * comments > 3 * lines };
}

/* How many bytes here stand for one character or none, in *meaning; 0 if this is plain text. */
static size_t respell(const char *at, bool in_margin, char *meaning)
{
	const unsigned char first = (unsigned char)*at;

	*meaning = DROP;
	if (text_starts(at, "\033[")) {
		const size_t length = 2 + strspn(at + 2, "0123456789;?");

		return length + !!isalpha((unsigned char)at[length]);
	}
	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++) {
		if (*at == *spellings[i].text && text_starts(at, spellings[i].text)) {
			*meaning = spellings[i].meaning;
			return strlen(spellings[i].text);
		}
	}
	*meaning = first == '\n' ? '\n' : ' ';
	/* U+2000 to U+200A are spaces of various widths. */
	if (text_starts(at, "\xe2\x80") && (unsigned char)at[2] >= 0x80 &&
	    (unsigned char)at[2] <= 0x8a)
		return 3;
	/* 0xa0 alone is Latin-1's non-breaking space. */
	return first <= ' ' || first == 0x7f || first == 0xa0 || (in_margin && first == '>');
}

static size_t character_length(const char *at)
{
	size_t length = 1;

	while ((unsigned char)*at >= 0xc2 && length < 4 && (at[length] & 0xc0) == 0x80)
		length++;
	return length;
}

char *text_unpaste(const char *pasted, size_t length)
{
	char *text = xcalloc(length + 1, 1), *to = text;
	bool in_margin = true;

	/* A serial console's log can hold NULs. */
	for (size_t i = 0; i < length; i++)
		text[i] = (char)(pasted[i] ?: ' ');

	const struct habits habits = habits_of(text);

	if (habits.quoted_printable)
		undo_quoted_printable(text);
	for (char *at = text; habits.commented && *at; at++)
		if (*at == '#' && (at == text || at[-1] == '\n'))
			*at = ' ';
	for (const char *at = text; *at;) {
		char meaning;
		const size_t used = respell(at, in_margin, &meaning);

		at += used;
		for (size_t left = used ? 0 : character_length(at); left; left--)
			*to++ = *at++;
		if (used && meaning != DROP)
			*to++ = meaning;
		if (to > text)
			in_margin = to[-1] == '\n' || (in_margin && strchr(" `", to[-1]));
	}
	*to = '\0';
	return text;
}
