#include "util/json.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

json_t *json_at(const json_t *root, const char *path)
{
	const char *dot = strchr(path, '.');

	for (; dot; dot = strchr(path, '.')) {
		AUTO_FREE char *key = xstrndup(path, (size_t)(dot - path));

		root = json_object_get(root, key);
		path = dot + 1;
	}

	json_t *value = json_object_get(root, path);

	return json_is_null(value) ? NULL : value;
}

const char *json_text_at(const json_t *root, const char *path)
{
	return json_string_value(json_at(root, path));
}

double json_number_at(const json_t *root, const char *path)
{
	const json_t *value = json_at(root, path);

	return json_is_number(value) ? json_number_value(value) : NAN;
}

double json_number_at_index(const json_t *array, size_t index)
{
	return json_number_value(json_array_get(array, index));
}

bool json_true_at(const json_t *root, const char *path)
{
	const json_t *value = json_at(root, path);

	return json_is_true(value);
}

void json_words_at(const json_t *root, const char *path, struct words *words)
{
	const json_t *array = json_at(root, path);

	for (size_t i = 0; i < json_array_size(array); i++) {
		const char *text = json_string_value(json_array_get(array, i));

		if (text)
			words_add_once(words, text);
	}
}

json_t *json_member(json_t *object, const char *key)
{
	if (!json_object_get(object, key))
		json_object_set_new_nocheck(object, key, json_object());
	return json_object_get(object, key);
}

json_t *json_text(const char *text)
{
	if (!text)
		return json_null();

	json_t *value = json_string(text);

	if (value)
		return value;

	AUTO_FREE char *plain = xstrndup(text, strlen(text));

	for (char *c = plain; *c; c++)
		if (*c & 0x80)
			*c = '?';
	value = json_string(plain);
	return value;
}

json_t *json_number(double value)
{
	if (!isfinite(value))
		return json_null();
	if (fabs(value) < 0x1p53 && value == floor(value))
		return json_integer((json_int_t)value);
	return json_real(value);
}

json_t *json_size(size_t count)
{
	return json_number(count ? (double)count : NAN);
}

json_t *json_words(const struct words *words)
{
	json_t *array = json_array();

	for (size_t i = 0; i < words->count; i++)
		json_array_append_new(array, json_text(words->at[i]));
	return array;
}

void json_set_text(json_t *object, const char *key, const char *text)
{
	json_object_set_new(object, key, json_text(text));
}

void json_set_number(json_t *object, const char *key, double value)
{
	json_object_set_new(object, key, json_number(value));
}

void json_print(FILE *out, const json_t *root)
{
	json_dumpf(root, out, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
	fputc('\n', out);
}

void json_argv_at(const json_t *root, const char *path, struct words *words)
{
	const json_t *array = json_at(root, path);

	for (size_t i = 0; i < json_array_size(array); i++)
		words_add(words, "%s", json_string_value(json_array_get(array, i)) ?: "");
}

void json_print_dense(FILE *out, const json_t *root)
{
	AUTO_FREE char *text = json_dumps(root, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
	size_t joined_below = 0; /* the indentation within the list that is being joined */

	/* Jansson escapes the line breaks in strings, so each one here is layout. */
	for (const char *line = text; line && *line;) {
		const char *end = strchrnul(line, '\n');
		const size_t indent = *end ? strspn(end + 1, " ") : 0;

		fwrite_unlocked(line, 1, (size_t)(end - line), out);
		if (*end && !joined_below && end[-1] == '[' &&
		    isdigit((unsigned char)end[1 + indent]))
			joined_below = indent;
		if (!joined_below)
			fputc_unlocked('\n', out);
		line = *end ? end + 1 + (joined_below ? indent : 0) : end;
		joined_below = indent < joined_below ? 0 : joined_below;
	}
}
