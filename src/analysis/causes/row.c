/* The causes of one row's change. */
#include "analysis/causes/causes.h"
#include "analysis/metrics/instructions.h"
#include "host/landmarks.h"

#include <math.h>
#include <string.h>

static void move_measure(struct measures *to, struct measures *from, size_t measure)
{
	to->of[measure] = estimates_sum(to->of[measure], from->of[measure]);
	from->of[measure] = (struct estimate){ 0 };
}

static void drop_nops(struct measures *own)
{
	const double nops = own->of[EVENT_NOPS].value;
	struct estimate *all = &own->of[MEASURE_OWN];

	*all = (struct estimate){ all->value - nops, fmax(all->low - nops, 0), all->high - nops };
	own->of[EVENT_NOPS] = (struct estimate){ 0 };
}

static void remove_node(struct node *node)
{
	struct node **at = &node->caller->first;

	while (*at != node)
		at = &(*at)->next;
	*at = node->next;
	node->caller = NULL;
	tree_free_at(&node);
}

/*
 * A thunk is part of the instruction that uses it. If there is a pool, they all go there instead,
 * with the no-ops and indirect branches that stand in their place on the other side.
 */
static void fold_thunks(struct node *root, bool code_moved, bool pooled)
{
	struct measures pool = { 0 };

	for (struct node *node = root->first, *next; node; node = next) {
		const bool is_thunk = !node->first && function_roles(node->name, ROLES_OF_THUNKS);

		next = node_after(node, root, true);
		if (pooled) {
			move_measure(&pool, &node->own, EVENT_INDIRECT_BRANCHES);
			if (!code_moved)
				pool.of[MEASURE_OWN] = estimates_sum(pool.of[MEASURE_OWN],
								     node->own.of[EVENT_NOPS]);
		}
		if (code_moved || pooled)
			drop_nops(&node->own);
		if (!is_thunk)
			continue;
		if (code_moved && function_is_placement(node->name))
			node->own.of[MEASURE_OWN] = (struct estimate){ 0 };
		node->own.of[MEASURE_CALLS] = (struct estimate){ 0 };
		measures_add(pooled ? &pool : &node->caller->own, &node->own);
		remove_node(node);
	}
	/* So that it is matched, and its callbacks are named, even if only one side has any. */
	node_callee(root, DEFERRED_WORK);
	if (pooled)
		node_callee(root, ALL_THUNKS)->own = pool;
}

static bool returns_by_thunk(const json_t *count, bool code_moved)
{
	const char *name;
	json_t *value;

	json_object_foreach(json_at(count, COUNT_FUNCTIONS), name, value)
		if (strstr(name, "_return_thunk") && !(code_moved && function_is_placement(name)))
			return true;
	return false;
}

static bool thunks_differ(const struct result *const results[2], const json_t *const counts[2],
			  bool code_moved)
{
	static const char retpoline[] = "mitigations.retpoline";

	return text_is(json_text_at(results[0]->host, retpoline), "on") !=
		       text_is(json_text_at(results[1]->host, retpoline), "on") ||
	       uses_its_thunks(results[0]->host) != uses_its_thunks(results[1]->host) ||
	       returns_by_thunk(counts[0], code_moved) != returns_by_thunk(counts[1], code_moved);
}

static json_t *calls_by_name(const struct node *root)
{
	json_t *calls = json_object();

	for_each_node(node, root)
		totals_add(calls, node->name, node->own.of[MEASURE_CALLS].value);
	return calls;
}

static json_t *new_cause(const char *name, double change, bool moved)
{
	return json_pack("{ss so s{} s[] sb}", "function", name, "change", json_number(change),
			 "events", "callees", "moved", moved);
}

static json_t *finished(const char *name, json_t *found)
{
	json_t *cause = new_cause(name, json_number_at(found, "change"),
				  json_true_at(found, "moved")),
	       *value;
	const char *key;

	json_object_foreach(json_at(found, "events"), key, value)
		if (json_number_value(value) != 0)
			json_object_set(json_at(cause, "events"), key, value);
	json_object_foreach(json_at(found, "callees"), key, value)
		json_array_append(json_at(cause, "callees"), value);
	json_object_set(cause, "parting", json_at(found, "parting"));
	sort_by_size(json_at(cause, "callees"), "change", "name");
	return cause;
}

static void locate_all(json_t *causes, const struct change *change, struct node *const roots[2])
{
	const json_t *const code[2] = { change->comparison->results[change->against]->code,
					change->comparison->results[change->side]->code };
	const bool same_build = is_same_build(change->comparison->results[change->against]->host,
					      change->comparison->results[change->side]->host);
	struct spots spots[2] = { spots_of(code[0], change->baseline->count),
				  spots_of(code[1], change->row->count) };
	AUTO_JSON *before = calls_by_name(roots[0]), *after = calls_by_name(roots[1]);

	for (size_t i = 0; i < json_array_size(causes); i++) {
		json_t *cause = json_array_get(causes, i);
		const char *name = json_text_at(cause, "function");
		const double sizes[2] = { totals_at(json_at(code[0], "sizes"), name),
					  totals_at(json_at(code[1], "sizes"), name) };

		json_object_set_new(
			cause, "resized",
			json_boolean(sizes[0] > 0 && sizes[1] > 0 && sizes[0] != sizes[1]));
		if (same_build)
			json_object_del(cause, "parting");
		/*
		 * Its lines are those of all its calls, of which some may belong to another cause.
		 */
		cause_locate(cause, spots, totals_at(before, name) == totals_at(after, name));
	}
	spots_free(&spots[0]);
	spots_free(&spots[1]);
}

void trees_of_change(const struct change *change, struct node **before, struct node **after)
{
	const struct result *const results[2] = { change->comparison->results[change->against],
						  change->comparison->results[change->side] };
	const json_t *const counts[2] = { change->baseline->count, change->row->count };
	const bool code_moved = code_may_have_moved(results[0]->host, results[1]->host);
	const bool pooled = thunks_differ(results, counts, code_moved);

	fold_thunks(*before = tree_of(counts[0]), code_moved, pooled);
	fold_thunks(*after = tree_of(counts[1]), code_moved, pooled);
}

static void add_from_trees(json_t *causes, const struct change *change)
{
	AUTO_TREE *before = NULL, *after = NULL;
	const char *name;
	json_t *found;

	trees_of_change(change, &before, &after);

	struct node *const roots[2] = { before, after };
	AUTO_JSON *by_name = trees_match(roots, !count_total_is_settled(change), change->events);

	json_object_foreach(by_name, name, found) {
		AUTO_JSON *cause = finished(name, found);

		if (json_number_at(cause, "change") != 0 ||
		    json_object_size(json_at(cause, "events")))
			json_array_append(causes, cause);
	}
	if (json_array_size(causes))
		locate_all(causes, change, roots);
}

/* Without calls, the most that can be said is where the instructions ran. */
static void add_from_functions(json_t *causes, const struct change *change)
{
	for (size_t i = 0; count_total_is_settled(change) && i < json_array_size(change->functions);
	     i++) {
		const json_t *entry = json_array_get(change->functions, i);

		if (json_number_at(entry, "change") != 0)
			json_array_append_new(causes,
					      new_cause(json_text_at(entry, "name"),
							json_number_at(entry, "change"), false));
	}
}

json_t *causes_of_change(const struct change *change)
{
	const json_t *before = json_at(change->baseline->count, COUNT_CALLS),
		     *after = json_at(change->row->count, COUNT_CALLS);
	json_t *causes = json_array();

	if (!json_is_array(before) || !json_is_array(after))
		add_from_functions(causes, change);
	else if (!json_equal(before, after))
		add_from_trees(causes, change);
	sort_by_size(causes, "change", "function");
	return causes;
}
