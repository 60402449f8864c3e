#include "result/tree.h"

#include "host/landmarks.h"

#include <math.h>
#include <string.h>

#define FIRST_FIGURE 2

/* The rarest last. Thunks are the calls of the nodes that are thunks. */
static const int figures[] = {
	MEASURE_CALLS,		 MEASURE_OWN,	     EVENT_NOPS,	  EVENT_LOCKED,
	EVENT_INDIRECT_BRANCHES, EVENT_REP_BYTES,    EVENT_FENCES,	  EVENT_VERW,
	EVENT_CR3_WRITES,	 EVENT_MSR_ACCESSES, EVENT_INVALIDATIONS,
};

struct node *tree_new(void)
{
	return xcalloc(1, sizeof(struct node));
}

void tree_free_at(struct node *const *root)
{
	for (struct node *node = *root, *next; node; node = next) {
		next = node->first;
		if (next) {
			node->first = next->next;
			continue;
		}
		next = node->caller;
		free(node);
	}
}

struct node *node_find(const struct node *node, const char *name)
{
	struct node *callee = node ? node->first : NULL;

	while (callee && strcmp(callee->name, name))
		callee = callee->next;
	return callee;
}

struct node *node_callee(struct node *node, const char *name)
{
	struct node **at = &node->first;

	while (*at && strcmp((*at)->name, name))
		at = &(*at)->next;
	if (!*at) {
		*at = tree_new();
		(*at)->name = name;
		(*at)->caller = node;
	}
	return *at;
}

struct node *node_after(const struct node *node, const struct node *root, bool descend)
{
	if (descend && node->first)
		return node->first;
	while (node != root && !node->next)
		node = node->caller;
	return node == root ? NULL : node->next;
}

struct estimate estimates_sum(struct estimate a, struct estimate b)
{
	return (struct estimate){ a.value + b.value, a.low + b.low, a.high + b.high };
}

void measures_add(struct measures *to, const struct measures *more)
{
	for (size_t i = 0; i < NR_MEASURES; i++)
		to->of[i] = estimates_sum(to->of[i], more->of[i]);
}

struct estimate node_inclusive(const struct node *node)
{
	struct estimate total = node->own.of[MEASURE_OWN];

	for_each_node(below, node)
		total = estimates_sum(total, below->own.of[MEASURE_OWN]);
	return total;
}

bool node_is_nested(const struct node *node)
{
	for (const struct node *above = node->caller; above; above = above->caller)
		if (text_is(above->name, node->name))
			return true;
	return false;
}

static struct estimate figure_of(const json_t *figure)
{
	const double value = json_number_value(figure);

	if (!json_is_array(figure))
		return (struct estimate){ value, value, value };
	return (struct estimate){ json_number_at_index(figure, 0), json_number_at_index(figure, 1),
				  json_number_at_index(figure, 2) };
}

struct node *tree_of(const json_t *count)
{
	const json_t *list = json_at(count, COUNT_CALLS);
	struct node *root = json_is_array(list) ? tree_new() : NULL, *last = root;
	size_t depth = 0;

	for (size_t i = 0; root && i < json_array_size(list); i++) {
		const json_t *entry = json_array_get(list, i);

		for (; (double)depth > json_number_at_index(entry, 0); depth--)
			last = last->caller;
		last = node_callee(last, json_string_value(json_array_get(entry, 1)));
		depth++;
		for (size_t at = FIRST_FIGURE; at < json_array_size(entry); at++)
			last->own.of[figures[at - FIRST_FIGURE]] =
				figure_of(json_array_get(entry, at));
		if (!last->first && function_is_thunk(last->name))
			last->own.of[EVENT_THUNKS] = last->own.of[MEASURE_CALLS];
	}
	return root;
}

static json_t *node_json(const struct node *node, int depth)
{
	json_t *entry = json_pack("[is]", depth, node->name);
	size_t count = ARRAY_SIZE(figures);

	while (count > 2 && node->own.of[figures[count - 1]].high == 0)
		count--;
	for (size_t i = 0; i < count; i++) {
		const struct estimate figure = node->own.of[figures[i]];

		json_array_append_new(entry, figure.low == figure.high
						     ? json_number(figure.value)
						     : json_pack("[ooo]", json_number(figure.value),
								 json_number(figure.low),
								 json_number(figure.high)));
	}
	return entry;
}

json_t *tree_json(const struct node *root)
{
	json_t *list = json_array();

	for (const struct node *node = root->first; node;) {
		const bool ran =
			node->own.of[MEASURE_OWN].high > 0 || node_inclusive(node).high > 0;
		int depth = 0;

		for (const struct node *above = node->caller; above != root; above = above->caller)
			depth++;
		if (ran)
			json_array_append_new(list, node_json(node, depth));
		node = node_after(node, root, ran);
	}
	return list;
}

/* NOLINTNEXTLINE(misc-no-recursion): to MOST_DEPTH */
void tree_widen(struct node *root, const struct node *other)
{
	for (size_t i = 0; i < NR_MEASURES; i++) {
		root->own.of[i].low = fmin(root->own.of[i].low, other ? other->own.of[i].low : 0);
		root->own.of[i].high =
			fmax(root->own.of[i].high, other ? other->own.of[i].high : 0);
	}
	for (const struct node *callee = other ? other->first : NULL; callee; callee = callee->next)
		node_callee(root, callee->name);
	for_each_callee(callee, root)
		tree_widen(callee, node_find(other, callee->name));
}

static bool is_figure(const json_t *figure)
{
	const struct estimate range = figure_of(figure);

	return (json_is_number(figure) || json_array_size(figure) == 3) && range.low >= 0 &&
	       range.low <= range.value && range.value <= range.high && range.high <= MOST_AMOUNT;
}

void tree_check(struct reader *reader, const json_t *count)
{
	const json_t *list = read_typed(reader, count, COUNT_CALLS, JSON_ARRAY);
	double deepest = 0;

	for (size_t i = 0; i < json_array_size(list) && !reader->failed; i++) {
		const json_t *entry = json_array_get(list, i);
		const double depth = json_number_at_index(entry, 0);
		bool fits = json_is_number(json_array_get(entry, 0)) && depth >= 0 &&
			    depth == floor(depth) && depth <= deepest && depth < MOST_DEPTH &&
			    json_is_string(json_array_get(entry, 1)) &&
			    json_array_size(entry) <= FIRST_FIGURE + ARRAY_SIZE(figures);

		for (size_t at = FIRST_FIGURE; at < json_array_size(entry); at++)
			fits &= is_figure(json_array_get(entry, at));
		if (!fits)
			reader_fail(reader,
				    "entry %zu of \"" COUNT_CALLS "\" is no node of a call tree",
				    i + 1);
		deepest = fits ? depth + 1 : 0;
	}
}
