#include "result/shared.h"

#include "result/counts.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const char *const roles[] = { SHARED_WRITERS, SHARED_READERS, SHARED_BYSTANDERS,
				     SHARED_PASSERS, SHARED_NEIGHBOURS };

static const char *name_at(const json_t *names, size_t index)
{
	return json_string_value(json_array_get(names, index));
}

void names_add(json_t *names, const char *name)
{
	size_t at = 0;

	while (name_at(names, at) && strcmp(name_at(names, at), name) < 0)
		at++;
	if (!text_is(name_at(names, at), name))
		json_array_insert_new(names, at, json_text(name));
}

bool names_have(const json_t *names, const char *name)
{
	for (size_t i = 0; i < json_array_size(names); i++)
		if (text_is(name_at(names, i), name))
			return true;
	return false;
}

bool names_overlap(const json_t *names, const json_t *others)
{
	for (size_t i = 0; i < json_array_size(names); i++)
		if (names_have(others, name_at(names, i)))
			return true;
	return false;
}

size_t shared_nr_steady(const json_t *shared)
{
	return json_array_size(json_at(shared, SHARED_AT));
}

json_t *shared_item_at(const json_t *shared, size_t index)
{
	return json_array_get(json_at(shared, SHARED_AT), index)
		       ?: json_array_get(json_at(shared, SHARED_SOMETIMES),
					 index - shared_nr_steady(shared));
}

json_t *shared_item(bool is_static)
{
	json_t *item = json_pack("{sn sb sn sn sn si sb}", "data", "static", is_static, "symbol",
				 "offset", "alignment", "lines", 0, "true_sharing", false);

	for (size_t i = 0; i < ARRAY_SIZE(roles); i++)
		json_object_set_new(item, roles[i], json_array());
	json_object_set_new(item, SHARED_BYTES, json_pack("[ii]", 0, 0));
	json_object_set_new(item, SHARED_PLACES, json_object());
	return item;
}

void shared_name(json_t *item, const char *symbol, uint64_t offset, uint64_t alignment)
{
	json_object_set_new(item, "data",
			    offset ? json_sprintf("%s+%" PRIu64, symbol, offset)
				   : json_text(symbol));
	json_set_text(item, "symbol", symbol);
	json_set_number(item, "offset", (double)offset);
	json_set_number(item, "alignment", (double)alignment);
}

static bool agree_in(const json_t *item, const json_t *other, const char *key)
{
	return json_equal(json_object_get(item, key), json_object_get(other, key));
}

unsigned int shared_likeness(const json_t *item, const json_t *other)
{
	const bool named = json_at(item, "symbol") && json_at(other, "symbol");

	if (!agree_in(item, other, "static") || (named && !agree_in(item, other, "symbol")))
		return 0;
	return (named && agree_in(item, other, "offset") ? SAME_OFFSET : 0) |
	       (agree_in(item, other, SHARED_WRITERS) ? ALL_WRITERS : 0) |
	       (names_overlap(json_at(item, SHARED_WRITERS), json_at(other, SHARED_WRITERS))
			? SOME_WRITER
			: 0);
}

void shared_absorb(json_t *known, const json_t *item)
{
	for (size_t i = 0; i < ARRAY_SIZE(roles); i++)
		for (size_t j = 0; j < json_array_size(json_at(item, roles[i])); j++)
			names_add(json_at(known, roles[i]), name_at(json_at(item, roles[i]), j));
	json_object_update_missing(json_at(known, SHARED_PLACES), json_at(item, SHARED_PLACES));
	if (json_true_at(item, "true_sharing"))
		json_object_set_new(known, "true_sharing", json_true());
	if (json_number_at_index(json_at(item, SHARED_BYTES), 0) >
	    json_number_at_index(json_at(known, SHARED_BYTES), 0))
		json_object_set(known, SHARED_BYTES, json_at(item, SHARED_BYTES));
}

void shared_add(json_t *items, json_t *item, bool adds_line)
{
	json_t *known;
	size_t index;

	json_array_foreach(items, index, known) {
		if (!(shared_likeness(known, item) & ALL_WRITERS) ||
		    !agree_in(known, item, "symbol"))
			continue;
		shared_absorb(known, item);
		totals_add(known, "lines", adds_line);
		json_decref(item);
		return;
	}
	json_set_number(item, "lines", adds_line);
	json_array_append_new(items, item);
}

char *shared_title(const json_t *item)
{
	const json_t *writers = json_at(item, SHARED_WRITERS);

	return xstrdup(json_text_at(item, "data"))
		       ?: xasprintf("%s written by %s",
				    json_true_at(item, "static") ? "a variable" : "heap",
				    name_at(writers, 0) ?: "others");
}

static void check_item(struct reader *reader, const json_t *item)
{
	const json_t *bytes = read_typed(reader, item, SHARED_BYTES, JSON_ARRAY);
	json_t *places = read_typed(reader, item, SHARED_PLACES, JSON_OBJECT), *place;
	bool fits = json_array_size(json_at(item, SHARED_WRITERS));
	const char *function;

	read_typed(reader, item, "data", JSON_STRING);
	read_typed(reader, item, "symbol", JSON_STRING);
	read_number(reader, item, "lines", (struct range){ 0, MOST_AMOUNT });
	for (size_t i = 0; i < json_array_size(bytes); i++)
		need_number(reader, json_array_get(bytes, i), SHARED_BYTES,
			    (struct range){ 0, MOST_AMOUNT });
	for (size_t i = 0; i < ARRAY_SIZE(roles); i++) {
		const json_t *names = read_typed(reader, item, roles[i], JSON_ARRAY);

		for (size_t j = 0; j < json_array_size(names); j++)
			fits &= name_at(names, j) != NULL;
	}
	json_object_foreach(places, function, place)
		fits &= json_is_string(place);
	if (!fits)
		reader_fail(reader,
			    "a shared line has no writer, or a function or place that is no text");
}

void shared_check(struct reader *reader, const json_t *shared)
{
	if (!shared)
		return;

	const double lines = need_number(reader, json_at(shared, "lines"), "lines",
					 (struct range){ 0, MOST_AMOUNT });

	read_number(reader, shared, "low", (struct range){ 0, lines });
	read_number(reader, shared, "high", (struct range){ lines, MOST_AMOUNT });
	read_count(reader, shared, "boots");
	read_typed(reader, shared, SHARED_AT, JSON_ARRAY);
	read_typed(reader, shared, SHARED_SOMETIMES, JSON_ARRAY);
	if (shared_item_at(shared, MOST_SHARED))
		reader_fail(reader, "it has more than the limit of %d shared items", MOST_SHARED);
	for_each_shared(item, reader->failed ? NULL : shared)
		check_item(reader, item.at);
}
