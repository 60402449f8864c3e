#include "util/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

void words_give(struct words *words, char *word)
{
	words->at = xrealloc(words->at, (words->count + 2) * sizeof(*words->at));
	words->at[words->count++] = word;
	words->at[words->count] = NULL;
}

void words_add(struct words *words, const char *format, ...)
{
	words_give(words, FORMAT_ARGUMENTS(format));
}

void words_add_once(struct words *words, const char *word)
{
	if (!words_have(words, word))
		words_add(words, "%s", word);
}

void words_add_all(struct words *words, const char *const *list)
{
	for (; *list; list++)
		words_add(words, "%s", *list);
}

void words_append(struct words *words, const struct words *more)
{
	for (size_t i = 0; i < more->count; i++)
		words_add(words, "%s", more->at[i]);
}

bool words_have(const struct words *words, const char *word)
{
	for (size_t i = 0; i < words->count; i++)
		if (!strcmp(words->at[i], word))
			return true;
	return false;
}

char *words_join(const struct words *words, const char *separator)
{
	char *text;
	size_t length;
	FILE *out = xmemstream(&text, &length);

	for (size_t i = 0; i < words->count; i++)
		fprintf(out, "%s%s", i ? separator : "", words->at[i]);
	fclose(out);
	return text;
}

char *words_take(struct words *words, const char *separator)
{
	char *text = words_join(words, separator);

	words_free(words);
	return text;
}

static int by_text(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

void words_sort(struct words *words)
{
	if (words->count)
		qsort(words->at, words->count, sizeof(*words->at), by_text);
}

char *words_take_some(struct words *words, size_t most)
{
	if (words->count <= most + 1)
		return words_take(words, ", ");

	AUTO_FREE char *first = words_join(&(struct words){ words->at, most }, ", ");
	char *text = xasprintf("%s, and %zu more", first, words->count - most);

	words_free(words);
	return text;
}

void words_free(struct words *words)
{
	for (size_t i = 0; i < words->count; i++)
		free(words->at[i]);
	free(words->at);
	*words = (struct words){ 0 };
}

void words_split(struct words *words, const char *text, const char *separators)
{
	while (*(text += strspn(text, separators))) {
		const size_t length = strcspn(text, separators);

		words_add(words, "%.*s", (int)length, text);
		text += length;
	}
}

/* Copies one word without its quoting. Returns where it ended, or NULL inside a quote. */
static const char *unquote(const char *at, char *word, char *special)
{
	char quote = 0;

	for (; *at && (quote || !isspace((unsigned char)*at)); at++) {
		if (!quote && !*special && strchr("|&;<>", *at))
			*special = *at;
		if (*at == quote)
			quote = 0;
		else if (!quote && (*at == '\'' || *at == '"'))
			quote = *at;
		else if (*at == '\\' && at[1] &&
			 (!quote || (quote == '"' && strchr("\"\\$`", at[1]))))
			*word++ = *++at;
		else
			*word++ = *at;
	}
	*word = '\0';
	return quote ? NULL : at;
}

int words_split_command(struct words *words, const char *text, char *special, struct error *err)
{
	AUTO_FREE char *word = xcalloc(strlen(text) + 1, 1);
	const char *at = text;

	*special = 0;
	while (at && *at) {
		if (isspace((unsigned char)*at))
			at++;
		else if ((at = unquote(at, word, special)))
			words_add(words, "%s", word);
	}
	return at ? 0 : error_set(err, "a quote is not closed in: %s", text);
}

int words_split_shell(struct words *words, const char *text, struct error *err)
{
	return words_split_command(words, text, &(char){ 0 }, err);
}

static size_t smaller(size_t a, size_t b)
{
	return a < b ? a : b;
}

/* Letters added, dropped, changed, or swapped with their neighbour. */
static size_t edit_distance(const char *a, const char *b)
{
	const size_t rows = strlen(a) + 1, width = strlen(b) + 1;
	AUTO_FREE size_t *costs = xcalloc(3 * width, sizeof(*costs));

	for (size_t i = 0; i < rows; i++) {
		size_t *now = costs + i % 3 * width;
		const size_t *last = costs + (i + 2) % 3 * width,
			     *older = costs + (i + 1) % 3 * width;

		for (size_t j = 0; j < width; j++) {
			if (!i || !j) {
				now[j] = i + j;
				continue;
			}
			now[j] = smaller(smaller(last[j], now[j - 1]) + 1,
					 last[j - 1] + (tolower(a[i - 1]) != tolower(b[j - 1])));
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				now[j] = smaller(now[j], older[j - 2] + 1);
		}
	}

	return costs[(rows - 1) % 3 * width + width - 1];
}

const char *words_nearest(const struct words *candidates, const char *word)
{
	size_t best = strlen(word) / 3 + 2;
	const char *nearest = NULL;

	for (size_t i = 0; i < candidates->count; i++) {
		/* A word without a slash may be a name whose group was left out. */
		const char *slash = strchr(word, '/') ? NULL : strchr(candidates->at[i], '/');
		const size_t distance = edit_distance(word, slash ? slash + 1 : candidates->at[i]);

		if (distance < best) {
			best = distance;
			nearest = candidates->at[i];
		}
	}
	return nearest;
}

bool text_is(const char *text, const char *other)
{
	return text && other && !strcmp(text, other);
}

bool text_starts(const char *text, const char *prefix)
{
	return text && !strncmp(text, prefix, strlen(prefix));
}

bool text_lists(const char *text, const char *word)
{
	static const char separators[] = " \t,";

	while (text && *(text += strspn(text, separators))) {
		const size_t length = strcspn(text, separators);

		if (length == strlen(word) && text_starts(text, word))
			return true;
		text += length;
	}
	return false;
}

uint64_t bytes_hash(uint64_t hash, const char *bytes, size_t size)
{
	hash ^= UINT64_C(0xcbf29ce484222325);
	for (size_t i = 0; i < size; i++)
		hash = (hash ^ (unsigned char)bytes[i]) * UINT64_C(0x100000001b3);
	return hash;
}

uint64_t text_hash(uint64_t hash, const char *text)
{
	return bytes_hash(hash, text, text ? strlen(text) : 0);
}

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%"

static char *quoted(const char *text, bool ascii)
{
	char *word;
	size_t length;
	FILE *out = xmemstream(&word, &length);
	const char *quote = *text && !text[strspn(text, PLAIN)] ? "" : "'";

	fputs(quote, out);
	for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
		if (*c == '\'')
			fputs("'\\''", out);
		else if (ascii && (*c < ' ' || *c > '~'))
			fprintf(out, "'$'\\x%02x''", *c);
		else
			fputc(*c, out);
	}
	fputs(quote, out);
	fclose(out);
	return word;
}

char *text_for_shell(const char *text)
{
	return quoted(text, false);
}

char *text_for_pasting(const char *text)
{
	return quoted(text, true);
}
