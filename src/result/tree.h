/*
 * The call tree of a count: each function under each chain of callers. Its JSON is a list in which
 * every node follows its caller:
 *
 *	[depth, "name", calls, instructions, nops, locked, cr3_writes, ...]
 *
 * A node's figures leave out what it calls, and zeros at the end are dropped. One that varies
 * between boots is [median, low, high].
 */
#pragma once

#include "result/counts.h"

#define MOST_DEPTH 256
/* The node above the callbacks and work items that ran after the operation. */
#define DEFERRED_WORK "[deferred]"

/* The events come first. */
enum {
	MEASURE_CALLS = NR_EVENTS,
	MEASURE_OWN,
	NR_MEASURES,
};

struct measures {
	struct estimate of[NR_MEASURES];
};

struct node {
	const char *name; /* borrowed from what it was made of; NULL for the root */
	struct node *caller, *first, *next;
	struct measures own;
	unsigned int marks, place; /* for whoever walks the tree */
};

#define AUTO_TREE AUTO(tree_free_at) struct node
/* NOLINTBEGIN(bugprone-macro-parentheses): they declare their first argument */
#define for_each_callee(each, of) for (struct node *each = (of)->first; each; each = each->next)
/* All but the root, each before its callees. */
#define for_each_node(each, root) \
	for (struct node *each = (root)->first; each; each = node_after(each, root, true))
/* NOLINTEND(bugprone-macro-parentheses) */

NONNULL struct node *tree_new(void);
/* NULL if the count is NULL or has no tree. */
struct node *tree_of(const json_t *count);
/* Leaves out what never ran. */
json_t *tree_json(const struct node *root);
void tree_free_at(struct node *const *root);

/* NULL if the call is NULL or has none of that name; the second then adds it. */
struct node *node_find(const struct node *node, const char *name);
NONNULL struct node *node_callee(struct node *node, const char *name);
/* The next in a walk of the tree, with or without this one's callees. */
struct node *node_after(const struct node *node, const struct node *root, bool descend);
/* The instructions with those of all that it calls. */
struct estimate node_inclusive(const struct node *node);
/* Whether one of its callers has the same name, and so includes its cost. */
bool node_is_nested(const struct node *node);

struct estimate estimates_sum(struct estimate a, struct estimate b);
void measures_add(struct measures *to, const struct measures *more);

/* Makes the ranges of a tree cover those of another. */
void tree_widen(struct node *root, const struct node *other);

void tree_check(struct reader *reader, const json_t *count);
