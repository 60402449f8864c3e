#include "analysis/function.h"

#include "result/code.h"
#include "result/tree.h"

#include <math.h>

static void add_from_tree(json_t *found, const json_t *count, const char *name)
{
	AUTO_TREE *root = tree_of(count);
	const struct estimate own = count_part(count, COUNT_FUNCTIONS, name);
	struct estimate inclusive = { 0 };

	if (own.value == 0)
		return;
	json_set_number(found, "instructions", own.value);
	if (!root)
		return;
	for_each_node(node, root) {
		if (!text_is(node->name, name))
			continue;
		totals_add(found, "calls", node->own.of[MEASURE_CALLS].value);
		if (node->caller != root && node->own.of[MEASURE_OWN].value > 0)
			totals_add(json_at(found, "callers"), node->caller->name,
				   node->own.of[MEASURE_CALLS].value);
		if (!node_is_nested(node))
			inclusive = estimates_sum(inclusive, node_inclusive(node));
	}
	json_set_number(found, "inclusive", inclusive.value);
	json_object_set_new(
		found, "exact",
		json_boolean(count_boots(count) > 1 && inclusive.low == inclusive.high));
}

/* They stay in ascending order. */
static json_t *line_at(json_t *lines, const struct place *place)
{
	size_t at = 0;

	while (at < json_array_size(lines) &&
	       json_number_at(json_array_get(lines, at), "line") < place->line)
		at++;
	for (; json_number_at(json_array_get(lines, at), "line") == place->line; at++)
		if (text_is(json_text_at(json_array_get(lines, at), "file"), place->file))
			return json_array_get(lines, at);
	json_array_insert_new(lines, at,
			      json_pack("{ss sI si si s[]}", "file", place->file, "line",
					(json_int_t)place->line, "instructions", 0, "inclusive", 0,
					"calls"));
	return json_array_get(lines, at);
}

static void add_spot(json_t *found, const struct spot *spot, size_t depth)
{
	const char *called =
		depth + 1 < spot->length ? spot->chain[depth + 1].function : spot->callee;
	json_t *line = line_at(json_at(found, "lines"), &spot->chain[depth]);
	AUTO_WORDS calls = { 0 };

	totals_add(line, "inclusive", spot->instructions);
	totals_add(line, "instructions", spot->callee ? 0 : spot->instructions);
	json_words_at(line, "calls", &calls);
	if (called && !function_is_thunk(called) && !function_is_placement(called))
		words_add_once(&calls, called);
	json_object_set_new(line, "calls", json_words(&calls));
	if (!depth)
		return;
	totals_add(found, "inclusive", spot->instructions);
	totals_add(found, "instructions", spot->callee ? 0 : spot->instructions);
	if (!json_object_get(json_at(found, "callers"), spot->chain[depth - 1].function))
		json_object_set_new(json_at(found, "callers"), spot->chain[depth - 1].function,
				    json_null());
}

json_t *function_in_row(const struct result *result, const struct row *row, const char *name)
{
	if (!row || !row->count)
		return NULL;

	AUTO_JSON *found = json_pack("{sn sn sn sb s{} s[]}", "calls", "instructions", "inclusive",
				     "exact", count_is_exact(row->count), "callers", "lines");
	AUTO_SPOTS spots = spots_of(result->code, row->count);

	add_from_tree(found, row->count, name);
	for (size_t i = 0; i < spots.count; i++) {
		size_t depth = 0;

		while (depth < spots.at[i].length &&
		       !text_is(spots.at[i].chain[depth].function, name))
			depth++;
		if (depth < spots.at[i].length)
			add_spot(found, &spots.at[i], depth);
	}
	return isnan(json_number_at(found, "instructions")) ? NULL : json_incref(found);
}

void functions_of_result(struct words *names, const struct result *result)
{
	AUTO_JSON *all = json_object();

	for (size_t i = 0; i < result->nr_rows; i++)
		json_object_update(all, json_at(result->rows[i].count, COUNT_FUNCTIONS));
	totals_names(names, all);
	json_argv_at(result->code, "names", names);
}
