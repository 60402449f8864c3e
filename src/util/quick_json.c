#include "util/quick_json.h"

#include <stdbool.h>
#include <string.h>

#define MOST_KEY_BYTES 255
/* So many digits fit a double exactly, which makes one division give the nearest double. */
#define MOST_DIGITS 15

static char peek(const char **at)
{
	while (**at == ' ' || **at == '\n' || **at == '\t' || **at == '\r')
		++*at;
	return **at;
}

static bool take(const char **at, char mark)
{
	const bool found = peek(at) == mark;

	*at += found;
	return found;
}

static json_t *take_slowly(const char **at, size_t length)
{
	*at += length;
	return json_loadb(*at - length, length, JSON_DECODE_ANY, NULL);
}

/* Of the printable ASCII that needs no escape. */
static size_t plain_length(const char *text)
{
	size_t length = 0;

	while (text[length] >= ' ' && text[length] <= '~' && text[length] != '"' &&
	       text[length] != '\\')
		length++;
	return length;
}

static json_t *take_string(const char **at)
{
	const char *text = *at + 1;
	size_t length = plain_length(text);

	if (text[length] == '"') {
		*at = text + length + 1;
		return json_stringn_nocheck(text, length);
	}
	while (text[length] && text[length] != '"')
		length += text[length] == '\\' && text[length + 1] ? 2 : 1;
	return text[length] ? take_slowly(at, length + 2) : NULL;
}

static json_t *take_number(const char **at)
{
	const char *end = *at, *point = NULL;
	unsigned long long digits = 0;
	double scale = 1;

	for (; (*end >= '0' && *end <= '9') || (*end == '.' && !point); end++) {
		if (*end == '.') {
			point = end;
			continue;
		}
		digits = 10 * digits + (unsigned int)(*end - '0');
		scale *= point ? 10 : 1;
	}
	if (end == *at || end - *at > MOST_DIGITS || point == *at || point == end - 1 ||
	    (**at == '0' && (point ?: end) > *at + 1) || *end == 'e' || *end == 'E')
		return take_slowly(at, strspn(*at, "0123456789.+-eE"));
	*at = end;
	return point ? json_real((double)digits / scale) : json_integer((json_int_t)digits);
}

static json_t *take_word(const char **at, const char *word, json_t *value)
{
	if (strncmp(*at, word, strlen(word)))
		return NULL;
	*at += strlen(word);
	return value;
}

/* An object or a list comes back empty, with its members still to be read. */
static json_t *take_value(const char **at)
{
	switch (peek(at)) {
	case '{':
		++*at;
		return json_object();
	case '[':
		++*at;
		return json_array();
	case '"':
		return take_string(at);
	case 'n':
		return take_word(at, "null", json_null());
	case 't':
		return take_word(at, "true", json_true());
	case 'f':
		return take_word(at, "false", json_false());
	default:
		return take_number(at);
	}
}

/* These two give the value, which its container owns. */
static json_t *take_element(const char **at, json_t *array)
{
	json_t *value = take_value(at);

	return json_array_append_new(array, value) ? NULL : value;
}

static json_t *take_member(const char **at, json_t *object)
{
	const size_t size = json_object_size(object);
	char key[MOST_KEY_BYTES + 1];

	if (!take(at, '"'))
		return NULL;

	const size_t length = plain_length(*at);

	if (length > MOST_KEY_BYTES || (*at)[length] != '"')
		return NULL;
	memcpy(key, *at, length);
	key[length] = '\0';
	*at += length + 1;

	json_t *value = take(at, ':') ? take_value(at) : NULL;

	if (json_object_set_new_nocheck(object, key, value))
		return NULL;
	return json_object_size(object) > size ? value : NULL;
}

static bool fill(const char **at, json_t *root)
{
	json_t *open[QUICK_JSON_DEPTH] = { root };
	bool is_empty = true;

	for (size_t depth = 1; depth;) {
		json_t *whole = open[depth - 1];

		if (take(at, json_is_object(whole) ? '}' : ']')) {
			depth--;
			is_empty = false;
			continue;
		}
		if (!is_empty && !take(at, ','))
			return false;

		json_t *value =
			json_is_object(whole) ? take_member(at, whole) : take_element(at, whole);

		is_empty = json_is_object(value) || json_is_array(value);
		if (!value || (is_empty && depth == QUICK_JSON_DEPTH))
			return false;
		if (is_empty)
			open[depth++] = value;
	}
	return true;
}

json_t *quick_json_load(const char *text, size_t length)
{
	const char *at = text;
	json_t *root = take(&at, '{') ? json_object() : NULL;

	if (root && fill(&at, root) && !peek(&at) && at == text + length)
		return root;
	json_decref(root);
	return NULL;
}
