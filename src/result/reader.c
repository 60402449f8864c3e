#include "result/reader.h"

#include <math.h>
#include <stdlib.h>

#define MAX_COUNT 1e6
#define MAX_WARNINGS 1000
#define MAX_TEXT_BYTES 65536

void reader_fail(struct reader *reader, const char *format, ...)
{
	va_list args;

	if (reader->failed)
		return;
	reader->failed = true;
	va_start(args, format);
	vsnprintf(reader->err->text, sizeof(reader->err->text), format, args);
	va_end(args);
}

void reader_locate(struct reader *reader, const char *format, ...)
{
	if (!reader->failed)
		return;
	AUTO_FREE char *place = FORMAT_ARGUMENTS(format);

	error_format(reader->err, "%.200s: %s", place, reader->err->text);
}

static const char *type_name(json_type type)
{
	static const char *const names[] = {
		[JSON_OBJECT] = "an object",	[JSON_ARRAY] = "a list",
		[JSON_STRING] = "text",		[JSON_INTEGER] = "a number",
		[JSON_REAL] = "a number",	[JSON_TRUE] = "true or false",
		[JSON_FALSE] = "true or false", [JSON_NULL] = "null",
	};

	return names[type];
}

static void wrong_type(struct reader *reader, const json_t *value, const char *name, json_type type)
{
	reader_fail(reader, "\"%.200s\" should be %s, but is %s", name, type_name(type),
		    value ? type_name(json_typeof(value)) : "missing");
}

static json_t *field(const struct reader *reader, const json_t *object, const char *key)
{
	json_t *value = json_object_get(object, key);

	return reader->failed || json_is_null(value) ? NULL : value;
}

json_t *read_typed(struct reader *reader, const json_t *object, const char *key, json_type type)
{
	json_t *value = field(reader, object, key);

	if (!value || json_typeof(value) == type)
		return value;
	wrong_type(reader, value, key, type);
	return NULL;
}

json_t *read_object(struct reader *reader, const json_t *object, const char *key)
{
	return json_incref(read_typed(reader, object, key, JSON_OBJECT));
}

char *read_text(struct reader *reader, const json_t *object, const char *key)
{
	const json_t *text = read_typed(reader, object, key, JSON_STRING);

	if (json_string_length(text) > MAX_TEXT_BYTES)
		reader_fail(reader, "\"%s\" is longer than the limit of %d bytes", key,
			    MAX_TEXT_BYTES);
	return xstrdup(json_string_value(text));
}

bool read_flag(struct reader *reader, const json_t *object, const char *key)
{
	const json_t *value = field(reader, object, key);

	if (value && !json_is_boolean(value))
		wrong_type(reader, value, key, JSON_TRUE);
	return json_is_true(value);
}

double need_number(struct reader *reader, const json_t *value, const char *name, struct range range)
{
	const double number = json_number_value(value);

	if (!json_is_number(value))
		wrong_type(reader, value, name, JSON_REAL);
	else if (number < 0 && range.min >= 0)
		reader_fail(reader, "\"%.200s\" is negative: %g", name, number);
	else if (number < range.min || number > range.max)
		reader_fail(reader, "\"%.200s\" is absurd: %g is not between %g and %g", name,
			    number, range.min, range.max);
	return reader->failed ? NAN : number;
}

double read_number(struct reader *reader, const json_t *object, const char *key, struct range range)
{
	const json_t *value = field(reader, object, key);

	return value ? need_number(reader, value, key, range) : NAN;
}

unsigned int read_count(struct reader *reader, const json_t *object, const char *key)
{
	const double count = read_number(reader, object, key, (struct range){ 1, MAX_COUNT });

	if (isnan(count))
		return 0;
	if (count != floor(count))
		reader_fail(reader, "\"%s\" should be a whole number, but is %g", key, count);
	return (unsigned int)count;
}

void read_notices(struct reader *reader, const json_t *object, struct notices *notices)
{
	const json_t *list = read_typed(reader, object, "warnings", JSON_ARRAY);

	if (json_array_size(list) > MAX_WARNINGS)
		reader_fail(reader, "\"warnings\" has more than the limit of %d entries",
			    MAX_WARNINGS);
	for (size_t i = 0; i < json_array_size(list); i++)
		if (!json_is_string(json_array_get(list, i)))
			reader_fail(reader, "\"warnings\" should hold only text");
	if (!reader->failed)
		notices_read(notices, object);
}
