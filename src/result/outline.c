#include "result/store.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"
#define ROUNDS_DEPTH 4
#define SIDE_DEPTH 2

/* Gives the closing quote, or the end of the text. */
static const char *string_end(const char *at)
{
	for (at++; *at && *at != '"'; at++)
		at += *at == '\\' && at[1];
	return at;
}

/* keys has the latest string before the opening of each level. */
static bool is_in_rounds(const char *const *keys, size_t depth)
{
	if (depth != ROUNDS_DEPTH &&
	    (depth != ROUNDS_DEPTH + SIDE_DEPTH || !text_starts(keys[1], "\"sides\"")))
		return false;
	return text_starts(keys[depth - 1], "\"rounds\"") &&
	       text_starts(keys[depth - 3], "\"results\"");
}

static void print_outline(FILE *out, const struct outline *outline)
{
	const char *keys[ROUNDS_DEPTH + SIDE_DEPTH], *key = "";
	const char *kept = outline->text; /* NULL among the rounds that are left out */
	size_t depth = 0, list_depth = 0;

	for (const char *at = outline->text; *at; at++) {
		if (*at == '"') {
			key = at;
			at = string_end(at);
			at -= !*at;
		} else if (*at == '{' || *at == '[') {
			if (depth < ARRAY_SIZE(keys))
				keys[depth] = key;
			depth++;
			if (kept && *at == '[' && is_in_rounds(keys, depth))
				list_depth = depth;
		} else if (*at == ',' && kept && depth && depth == list_depth) {
			fprintf(out, "%.*s,%td", (int)(at - kept), kept, at - outline->text);
			kept = NULL;
		} else if ((*at == '}' || *at == ']') && depth && depth-- == list_depth) {
			kept = kept ?: at;
			list_depth = 0;
		}
	}
	if (kept)
		fwrite(kept, 1, outline->length - (size_t)(kept - outline->text), out);
}

json_t *outline_load(struct outline *outline)
{
	size_t length;
	char *text;
	FILE *out = xmemstream(&text, &length);

	print_outline(out, outline);

	json_t *root = fclose(out) ? NULL : json_loadb(text, length, JSON_REJECT_DUPLICATES, NULL);

	outline->broken = !root;
	free(text);
	return root;
}

json_t *outline_next_round(struct outline *outline, size_t *place)
{
	const size_t flags = JSON_REJECT_DUPLICATES | JSON_DISABLE_EOF_CHECK;
	const char *at = outline->text + (*place < outline->length ? *place : outline->length);
	json_error_t stop = { 0 };

	at += strspn(at, BLANKS);
	if (*at == ']')
		return NULL;
	*place = (size_t)(at - outline->text) + 1;

	json_t *round =
		*at == ',' ? json_loadb(at + 1, outline->length - *place, flags, &stop) : NULL;

	outline->broken |= !round;
	*place += (size_t)stop.position;
	return round;
}
