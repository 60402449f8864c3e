#include "report/blocks/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

/* Returns the length of the sequence here, or 0 if it is ASCII or no UTF-8. */
static size_t decode(const char *text, ucs4_t *code)
{
	const int length = u8_strmbtouc(code, (const uint8_t *)text);

	return length > 1 ? (size_t)length : 0;
}

/* C1 controls, line separators, marks that reorder what follows, and what XML forbids. */
static bool is_control(unsigned int code)
{
	return code < 0xa0 || (code >= 0x2028 && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069) || code == 0xfffe || code == 0xffff;
}

static char *visible(const char *text, bool keep_unicode)
{
	char *shown;
	size_t size;
	FILE *out = xmemstream(&shown, &size);

	while (*text) {
		unsigned int code = 0;
		const size_t length = decode(text, &code);

		if (length && keep_unicode && !is_control(code))
			fwrite(text, 1, length, out);
		else if (length)
			fprintf(out, code > 0xffff ? "\\U%08x" : "\\u%04x", code);
		else if (*text == '\n' || *text == '\t')
			fputc(' ', out);
		else if (*text >= ' ' && *text <= '~')
			fputc(*text, out);
		else
			fprintf(out, "\\x%02x", (unsigned char)*text);
		text += length ? length : 1;
	}
	fclose(out);
	return shown;
}

char *text_ascii(const char *text)
{
	return visible(text, false);
}

char *text_unicode(const char *text)
{
	return visible(text, true);
}

char *text_html(const char *text)
{
	char *plain = visible(text, true), *escaped;
	size_t size;
	FILE *out = xmemstream(&escaped, &size);

	for (const char *c = plain; *c; c++)
		if (strchr("<>&\"'", *c))
			fprintf(out, "&#%d;", *c);
		else
			fputc(*c, out);
	fclose(out);
	free(plain);
	return escaped;
}

static bool is_markup(const char *text, size_t at)
{
	const char next = text[at + 1];

	/* Inside a word, as in clock_gettime, an underscore is plain. */
	if (text[at] == '_')
		return !at || !isalnum((unsigned char)text[at - 1]) ||
		       !isalnum((unsigned char)next);
	if (strchr("\\`*[]|~$@#", text[at]))
		return true;
	/* What would start a list or underline a heading. */
	if (strchr("-+=", text[at]))
		return !at && !isdigit((unsigned char)next);
	return strchr(".)", text[at]) && next == ' ' && at && strspn(text, "0123456789") == at;
}

char *text_markdown(const char *text)
{
	char *plain = visible(text + strspn(text, " \t\n"), true), *escaped;
	size_t size;
	FILE *out = xmemstream(&escaped, &size);

	for (size_t i = 0; plain[i]; i++) {
		if (strchr("<>&", plain[i]))
			fputs(plain[i] == '<' ? "&lt;" : plain[i] == '>' ? "&gt;" : "&amp;", out);
		else
			fprintf(out, "%s%c", is_markup(plain, i) ? "\\" : "", plain[i]);
	}
	fclose(out);
	free(plain);
	return escaped;
}

char *text_csv(const char *text)
{
	char *plain = visible(text, true), *field;
	const char first = plain[strspn(plain, " ")];
	const char *quote = strpbrk(plain, ",;\"") ? "\"" : "";
	size_t size;
	FILE *out = xmemstream(&field, &size);

	fprintf(out, "%s%s", quote, first && strchr("=+-@", first) ? "'" : "");
	for (const char *c = plain; *c; c++)
		fprintf(out, "%s%c", *c == '"' ? "\"" : "", *c);
	fputs(quote, out);
	fclose(out);
	free(plain);
	return field;
}

void text_wrap(struct words *lines, const char *text, size_t width)
{
	while (*(text += strspn(text, " "))) {
		size_t length = strnlen(text, width + 1);

		if (length > width) {
			const char *space = memrchr(text, ' ', length);

			length = space ? (size_t)(space - text) : width;
			while (length > 1 && (text[length] & 0xc0) == 0x80)
				length--;
		}
		while (text[length - 1] == ' ')
			length--;
		words_add(lines, "%.*s", (int)length, text);
		text += length;
	}
}

void text_wrap_list(struct words *lines, const char *text, size_t width)
{
	size_t length = width;

	while (length && strlen(text) > width) {
		if (text_starts(text + length - 1, ", ")) {
			words_add(lines, "%.*s", (int)length, text);
			text += length + 1;
			length = width;
		} else {
			length--;
		}
	}
	text_wrap(lines, text, width);
}

void text_print_hanging(FILE *out, const char *prefix, const char *text)
{
	const size_t indent = strnlen(prefix, TEXT_WIDTH / 2);
	AUTO_FREE char *plain = text_ascii(text);
	AUTO_WORDS lines = { 0 };

	text_wrap(&lines, plain, TEXT_WIDTH - indent);
	for (size_t i = 0; i < lines.count; i++)
		fprintf(out, "%-*.*s%s\n", (int)indent, (int)indent, i ? "" : prefix, lines.at[i]);
}
