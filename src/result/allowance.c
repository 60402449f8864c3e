/* Work that repeats in every boot, yet is another amount with other rows before it. */
#include "result/counts.h"

#include "host/landmarks.h"
#include "result/tree.h"

#include <math.h>

/*
 * An operation that takes two objects from a sheaf with one left swaps it, and swaps back as it
 * frees them. After other rows the sheaf may be fuller. Gives the instructions at stake.
 */
static double allow_for_sheaves(const json_t *count, struct node *root)
{
	for_each_node(node, root) {
		struct estimate *own = &node->caller->own.of[MEASURE_OWN];

		if (!function_roles(node->name, ROLE_SWAPS_SHEAF))
			continue;
		own->low = fmax(own->low - node->own.of[MEASURE_OWN].value, 0);
		tree_widen(node, NULL);
	}
	/* The callers spend less than as much again. */
	return 2 * count_of_roles(count, ROLE_SWAPS_SHEAF);
}

static void lower(json_t *count, const char *group, const char *name, double by)
{
	const struct estimate part = count_part(count, group, name);

	if (by > 0)
		json_object_set_new(json_member(json_member(count, "ranges"), group), name,
				    json_pack("[oo]", json_number(fmax(part.low - by, 0)),
					      json_number(part.high)));
}

static void lower_parts(json_t *count, const struct node *node)
{
	const struct estimate *own = node->own.of;

	lower(count, COUNT_FUNCTIONS, node->name, own[MEASURE_OWN].value);
	lower(count, COUNT_NOPS, node->name, own[EVENT_NOPS].value);
	for (size_t i = 0; i < NR_EVENTS; i++)
		lower(count, COUNT_EVENTS, count_events[i].key, own[i].value);
}

/*
 * How far ext4 looks for a free block follows from what is on the disk. It takes another path
 * altogether while blocks are left of those that it set aside for an earlier file.
 */
static double allow_for_free_space(json_t *count, struct node *root)
{
	double allocating = 0;

	for_each_node(node, root) {
		if (!function_roles(node->name, ROLE_FINDS_BLOCKS))
			continue;
		allocating += node_inclusive(node).value;
		lower_parts(count, node);
		for_each_node(below, node)
			lower_parts(count, below);
		tree_widen(node, NULL);
	}
	return allocating;
}

void count_allow_for_history(json_t *count)
{
	if (count_of_roles(count, ROLE_SWAPS_SHEAF | ROLE_FINDS_BLOCKS) <= 0)
		return;

	AUTO_TREE *root = tree_of(count) ?: tree_new();
	const double at_stake = allow_for_sheaves(count, root) + allow_for_free_space(count, root);

	json_set_number(count, "low", fmax(count_total(count).value - at_stake, 0));
	if (root->first)
		json_object_set_new(count, COUNT_CALLS, tree_json(root));
}
