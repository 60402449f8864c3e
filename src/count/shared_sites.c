/* From the addresses at which shared lines are used to lines of source, and to fields. */
#include "count/places.h"
#include "result/code.h"
#include "result/shared.h"

#include <string.h>

/* 0 for one that an earlier run has named. */
static uint64_t site_of(const json_t *item, const char *function)
{
	return (uint64_t)json_integer_value(
		json_object_get(json_at(item, SHARED_PLACES), function));
}

static json_t *all_items(const struct result *result)
{
	json_t *items = json_array();

	for (size_t i = 0; i < result->nr_rows; i++)
		for_each_shared(item, json_at(result->rows[i].count, COUNT_SHARED))
			json_array_append(items, item.at);
	return items;
}

void shared_add_sites(struct places *places, const struct result *result)
{
	AUTO_JSON *items = all_items(result);
	const char *function;
	json_t *item, *site;
	size_t index;

	json_array_foreach(items, index, item)
		json_object_foreach(json_at(item, SHARED_PLACES), function, site)
			if (site_of(item, function))
				*PUSH(places->addresses, places->nr_addresses) =
					site_of(item, function);
}

/* Adds the sites of its writers and then of its readers, unless it has a name. */
static void add_users(struct places *sites, const json_t *item)
{
	AUTO_WORDS functions = { 0 };

	json_argv_at(item, SHARED_WRITERS, &functions);
	json_argv_at(item, SHARED_READERS, &functions);
	for (size_t i = 0; !json_at(item, "data") && i < functions.count; i++)
		if (site_of(item, functions.at[i]))
			*PUSH(sites->addresses, sites->nr_addresses) =
				site_of(item, functions.at[i]);
}

static int name_fields(const json_t *items, const struct counted_kernel *kernel, struct side *side,
		       struct error *err)
{
	AUTO_PLACES fields = { 0 };

	for (size_t i = 0; i < json_array_size(items); i++)
		add_users(&fields, json_array_get(items, i));
	if (fields.nr_addresses && fields_find(&fields, kernel, side, err))
		return -1;
	for (size_t i = 0; i < json_array_size(items); i++) {
		json_t *item = json_array_get(items, i);
		AUTO_PLACES own = { 0 };

		add_users(&own, item);
		for (size_t j = 0; j < own.nr_addresses && !json_at(item, "data"); j++)
			json_object_set(item, "data",
					json_array_get(fields.names,
						       places_at(&fields, own.addresses[j]) - 1));
	}
	return 0;
}

/* Atomics and locks are inlined from headers, and their user is the innermost other file. */
static void name_site(json_t *item, const char *function, const struct places *places)
{
	struct place chain[MOST_INLINED];
	size_t depth =
		place_chain(chain, places->names, places->list,
			    places->of_addresses ? places_at(places, site_of(item, function)) : 0);

	while (depth > 1 && text_is(strrchr(chain[depth - 1].file, '.'), ".h"))
		depth--;
	if (depth && chain[depth - 1].line)
		json_object_set_new(
			json_at(item, SHARED_PLACES), function,
			json_sprintf("%s:%u", chain[depth - 1].file, chain[depth - 1].line));
	else
		json_object_del(json_at(item, SHARED_PLACES), function);
}

void shared_describe_sites(struct result *result, const struct places *places,
			   const struct counted_kernel *kernel, struct side *side)
{
	AUTO_JSON *items = all_items(result);
	const char *function;
	json_t *item, *site;
	struct error err;
	size_t index;
	void *next;

	if (places->of_addresses && name_fields(items, kernel, side, &err))
		notices_add(&result->notices, "no-fields",
			    "shared data on the heap is not named by its fields, since %s",
			    err.text);
	json_array_foreach(items, index, item)
		json_object_foreach_safe(json_at(item, SHARED_PLACES), next, function, site)
			if (json_is_integer(site))
				name_site(item, function, places);
}
