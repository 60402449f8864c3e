#include "result/code.h"

#include <limits.h>
#include <math.h>
#include <string.h>

static const struct list {
	const char *key;
	size_t width;
} lists[] = { { COUNT_LINES, 2 }, { COUNT_SITES, 4 } };

static size_t index_at(const json_t *list, size_t at)
{
	return (size_t)json_number_at_index(list, at);
}

static size_t outer_of(const json_t *places, size_t place)
{
	return index_at(places, PLACE_WIDTH * (place - 1));
}

static size_t chain_length(const json_t *places, size_t place)
{
	size_t length = 0;

	for (; place && length <= MOST_INLINED; place = outer_of(places, place))
		length++;
	return length;
}

size_t place_chain(struct place chain[MOST_INLINED], const json_t *names, const json_t *places,
		   size_t place)
{
	const size_t length = chain_length(places, place);

	for (size_t i = length; i--; place = outer_of(places, place)) {
		const size_t at = PLACE_WIDTH * (place - 1);

		chain[i] = (struct place){
			json_string_value(json_array_get(names, index_at(places, at + 1))),
			json_string_value(json_array_get(names, index_at(places, at + 2))),
			(unsigned int)index_at(places, at + 3),
		};
	}
	return length;
}

struct spots spots_of(const json_t *code, const json_t *count)
{
	const json_t *names = json_at(code, "names"), *places = json_at(code, "places");
	struct spots spots = { 0 };

	for (const struct list *list = lists; list < lists + ARRAY_SIZE(lists); list++) {
		const json_t *numbers = json_at(count, list->key);

		for (size_t at = 0; at < json_array_size(numbers); at += list->width) {
			struct spot *spot = PUSH(spots.at, spots.count);
			struct place chain[MOST_INLINED];

			spot->length = place_chain(chain, names, places, index_at(numbers, at));
			spot->chain = memcpy(xmalloc(spot->length * sizeof(*chain)), chain,
					     spot->length * sizeof(*chain));
			spot->instructions = json_number_at_index(numbers, at + list->width - 1);
			if (list == lists)
				continue;
			spot->callee =
				json_string_value(json_array_get(names, index_at(numbers, at + 1)));
			spot->calls = json_number_at_index(numbers, at + 2);
		}
	}
	return spots;
}

void spots_free(struct spots *spots)
{
	for (size_t i = 0; i < spots->count; i++)
		free(spots->at[i].chain);
	free(spots->at);
}

static bool is_index(const json_t *list, size_t at, size_t least, size_t end)
{
	const double number = json_number_at_index(list, at);

	return json_is_number(json_array_get(list, at)) && number >= (double)least &&
	       number < (double)end && number == floor(number);
}

void code_check(struct reader *reader, const json_t *code)
{
	const json_t *names = read_typed(reader, code, "names", JSON_ARRAY);
	const json_t *places = read_typed(reader, code, "places", JSON_ARRAY);
	const size_t nr_names = json_array_size(names);
	bool fits = true;

	read_typed(reader, code, "sizes", JSON_OBJECT);
	for (size_t i = 0; i < nr_names; i++)
		fits &= json_is_string(json_array_get(names, i));
	for (size_t at = 0; fits && at < json_array_size(places); at += PLACE_WIDTH)
		fits = is_index(places, at, 0, at / PLACE_WIDTH + 1) &&
		       is_index(places, at + 1, 0, nr_names) &&
		       is_index(places, at + 2, 0, nr_names) &&
		       is_index(places, at + 3, 0, UINT_MAX) &&
		       chain_length(places, at / PLACE_WIDTH + 1) <= MOST_INLINED;
	if (!fits)
		reader_fail(reader,
			    "the \"names\" and \"places\" of its \"code\" do not fit together");
}

void code_check_count(struct reader *reader, const json_t *code, const json_t *count)
{
	const size_t nr_places = json_array_size(json_at(code, "places")) / PLACE_WIDTH;

	for (const struct list *list = lists; list < lists + ARRAY_SIZE(lists); list++) {
		const json_t *numbers = read_typed(reader, count, list->key, JSON_ARRAY);
		bool fits = json_array_size(numbers) % list->width == 0;

		for (size_t at = 0; fits && at < json_array_size(numbers); at++) {
			const double number = json_number_at_index(numbers, at);

			if (at % list->width == 0)
				fits = is_index(numbers, at, 1, nr_places + 1);
			else if (list != lists && at % list->width == 1)
				fits = is_index(numbers, at, 0,
						json_array_size(json_at(code, "names")));
			else
				fits = number >= 0 && number <= MOST_AMOUNT;
		}
		if (!fits)
			reader_fail(reader,
				    "the \"%s\" of its count do not fit the result's \"code\"",
				    list->key);
	}
}
