#include "analysis/metrics/instructions.h"

#include "result/counts.h"

#include <math.h>

#define DEEPEST 32

static bool runs_in(const json_t *count, const char *name)
{
	return count_part(count, COUNT_FUNCTIONS, name).value > 0;
}

/* The function itself if it runs on both sides, else its nearest caller that does; or NULL. */
static const char *anchor_of(const char *name, const json_t *before, const json_t *after)
{
	const json_t *callers = json_at(runs_in(before, name) ? before : after, "callers");

	for (int depth = 0; name && depth < DEEPEST; depth++) {
		if (runs_in(before, name) && runs_in(after, name))
			return name;
		name = json_string_value(json_object_get(callers, name));
	}
	return NULL;
}

/* Whether at least half of what its one-sided members gain or lose is made up for. */
static bool is_move(json_t *family, const char *anchor)
{
	double gained = 0, lost = 0, arrived = 0, left = 0;
	const char *name;
	json_t *value;

	json_object_foreach(family, name, value) {
		const double change = json_number_value(value);

		*(change > 0 ? &gained : &lost) += fabs(change);
		if (!text_is(name, anchor))
			*(change > 0 ? &arrived : &left) += fabs(change);
	}
	return arrived + left > 0 && 2 * lost >= arrived && 2 * gained >= left;
}

static json_t *families_of(json_t *changes, const json_t *before, const json_t *after)
{
	json_t *families = json_object(), *value;
	const char *name;

	json_object_foreach(changes, name, value) {
		const char *anchor = anchor_of(name, before, after) ?: name;

		json_object_set(json_member(families, anchor), name, value);
	}
	return families;
}

json_t *functions_with_moves(json_t *changes, const json_t *before, const json_t *after)
{
	json_t *families = families_of(changes, before, after), *family, *value;
	json_t *net = json_object(), *list = json_array();
	AUTO_WORDS names = { 0 };
	const char *anchor, *name;

	json_object_foreach(families, anchor, family) {
		const bool moved = is_move(family, anchor);

		json_object_foreach(family, name, value)
			totals_add(net, moved ? anchor : name, json_number_value(value));
		if (!moved)
			json_object_clear(family);
	}
	totals_names(&names, net);
	for (size_t i = 0; i < names.count; i++) {
		json_t *entry = json_pack("{ss sO}", "name", names.at[i], "change",
					  json_object_get(net, names.at[i]));

		family = json_object_get(families, names.at[i]);
		if (json_object_size(family))
			json_object_set(entry, "moved", family);
		json_array_append_new(list, entry);
	}
	json_decref(net);
	json_decref(families);
	return list;
}
