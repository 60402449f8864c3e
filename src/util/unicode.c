#include "util/unicode.h"

#include "util/mem.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#define SNIFFED_UNITS 256

static unsigned int unit_at(const char *bytes, size_t at, bool big_endian)
{
	return (unsigned int)(unsigned char)bytes[at + !big_endian] << 8 |
	       (unsigned char)bytes[at + big_endian];
}

/* Without a mark, UTF-16 shows in that most of what we read is ASCII. */
static bool is_utf16(const char *bytes, size_t length, bool big_endian)
{
	size_t units = 0, ascii = 0;

	for (; units < length / 2 && units < SNIFFED_UNITS; units++) {
		const unsigned int unit = unit_at(bytes, 2 * units, big_endian);

		ascii += unit && unit < 0x80;
	}
	return units && (unit_at(bytes, 0, big_endian) == 0xfeff || 2 * ascii > units);
}

static void put_utf8(FILE *out, unsigned int code)
{
	static const unsigned int marks[] = { 0, 0xc0, 0xe0, 0xf0 };
	int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

	fputc_unlocked((int)(marks[more] | code >> 6 * more), out);
	while (more--)
		fputc_unlocked((int)(0x80 | (code >> 6 * more & 0x3f)), out);
}

static void convert_utf16(FILE *out, const char *bytes, size_t length, bool big_endian)
{
	for (size_t at = 0; at + 1 < length; at += 2) {
		unsigned int code = unit_at(bytes, at, big_endian);
		const unsigned int next = at + 3 < length ? unit_at(bytes, at + 2, big_endian) : 0;

		if ((code & 0xfc00) == 0xd800 && (next & 0xfc00) == 0xdc00) {
			code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
			at += 2;
		} else if ((code & 0xf800) == 0xd800) {
			code = 0xfffd;
		}
		if (at || code != 0xfeff)
			put_utf8(out, code);
	}
}

char *unicode_to_utf8(const char *bytes, size_t length, size_t *text_length)
{
	const size_t mark = length >= 3 && !memcmp(bytes, "\xef\xbb\xbf", 3) ? 3 : 0;
	const bool little_endian = is_utf16(bytes, length, false);
	char *text;

	if (!little_endian && !is_utf16(bytes, length, true)) {
		*text_length = length - mark;
		return memcpy(xcalloc(*text_length + 1, 1), bytes + mark, *text_length);
	}

	FILE *out = xmemstream(&text, text_length);

	convert_utf16(out, bytes, length, !little_endian);
	fclose(out);
	return text;
}

size_t drop_colours(char *text, size_t length)
{
	size_t kept = 0;

	for (size_t at = 0; at < length;) {
		if (text[at] == '\033' && text[at + 1] == '[') {
			at += 2 + strspn(text + at + 2, "0123456789;?");
			at += !!isalpha((unsigned char)text[at]);
		} else {
			text[kept++] = text[at++];
		}
	}
	text[kept] = '\0';
	return kept;
}
