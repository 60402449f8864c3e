#include "count/count.h"

#include "result/tree.h"

#include <math.h>
#include <stdlib.h>

#define FEWEST_UNDISTURBED 3
#define STEPS 1024

static int by_instructions(const void *a, const void *b)
{
	const struct sample_head *left = *(const struct sample_head *const *)a;
	const struct sample_head *right = *(const struct sample_head *const *)b;

	return (left->instructions > right->instructions) -
	       (left->instructions < right->instructions);
}

const struct sample_head *samples_next(const struct ledger *ledger,
				       const struct sample_head *sample)
{
	const char *at = sample ? (const char *)(sample_touches(sample) + sample->nr_touches)
				: ledger->bytes;

	return at < ledger->bytes + ledger->used ? (const struct sample_head *)at : NULL;
}

const struct sample_head *samples_typical(const struct ledger *ledger)
{
	const struct sample_head **all = NULL, *typical = NULL;
	size_t count = 0, undisturbed = 0, kept = 0;

	for (const struct sample_head *at = NULL; (at = samples_next(ledger, at));) {
		*PUSH(all, count) = at;
		undisturbed += !(at->seen & ROLE_TIMER);
	}
	for (size_t i = 0; i < count; i++)
		if (undisturbed < FEWEST_UNDISTURBED || !(all[i]->seen & ROLE_TIMER))
			all[kept++] = all[i];
	if (kept) {
		qsort(all, kept, sizeof(const struct sample_head *), by_instructions);
		typical = all[(kept - 1) / 2];
	}
	free(all);
	return typical;
}

const struct sample_head *samples_smallest(const struct ledger *ledger)
{
	const struct sample_head *smallest = NULL;

	for (const struct sample_head *at = NULL; (at = samples_next(ledger, at));)
		if (!smallest || at->instructions < smallest->instructions)
			smallest = at;
	return smallest;
}

bool sample_fits(const struct sample_head *sample, const struct symbols *symbols)
{
	bool named = !sample->nr_entries;

	for (size_t i = 0; i < sample->nr_entries; i++) {
		const struct sample_entry *entry = &sample->entries[i];
		const struct symbol *symbol = symbols_find(symbols, entry->address);

		named |= symbol != NULL;
		/* A retpoline calls into itself. */
		if (symbol && entry->caller && entry->address != symbol->from &&
		    symbols_find(symbols, entry->caller) != symbol)
			return false;
	}
	return named;
}

static int event_of(enum kind kind)
{
	static const int events[NR_KINDS] = {
		[KIND_NOP] = 1 + EVENT_NOPS,
		[KIND_LOCKED] = 1 + EVENT_LOCKED,
		[KIND_CR3_WRITE] = 1 + EVENT_CR3_WRITES,
		[KIND_INVALIDATION] = 1 + EVENT_INVALIDATIONS,
		[KIND_MSR] = 1 + EVENT_MSR_ACCESSES,
		[KIND_VERW] = 1 + EVENT_VERW,
		[KIND_FENCE] = 1 + EVENT_FENCES,
		[KIND_INDIRECT_CALL] = 1 + EVENT_INDIRECT_BRANCHES,
		[KIND_INDIRECT_JUMP] = 1 + EVENT_INDIRECT_BRANCHES,
	};

	return events[kind] - 1;
}

const char *span_name(const struct symbols *symbols, uint32_t span)
{
	return span == ITS_SPAN	 ? ITS_THUNK
	       : span == NO_SPAN ? GENERATED_CODE
				 : symbols->at[span].name;
}

static json_t *callers_of(const struct sample_head *sample, const struct symbols *symbols)
{
	json_t *callers = json_object();

	for (size_t i = 0; i < sample->nr_entries; i++) {
		const struct sample_entry *entry = &sample->entries[i];
		const struct symbol *caller =
			entry->caller ? symbols_find(symbols, entry->caller) : NULL;
		const struct symbol *callee = caller ? symbols_find(symbols, entry->address) : NULL;

		if (callee && !text_is(caller->name, callee->name) &&
		    !json_object_get(callers, callee->name))
			json_set_text(callers, callee->name, caller->name);
	}
	return callers;
}

double per_operation(double total, double ops)
{
	return rint(STEPS * total / ops) / STEPS;
}

/*
 * Nodes that differ only in the site of a call are one call here, and so are the parts that the
 * compiler has split a function into.
 */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as a stack */
static struct node *node_for(struct node **calls, const struct sample_node *nodes, uint32_t index,
			     const struct symbols *symbols)
{
	const char *name = span_name(symbols, nodes[index].span);

	if (!calls[index]) {
		struct node *caller = node_for(calls, nodes, nodes[index].parent, symbols);

		calls[index] = text_is(caller->name, name) ? caller : node_callee(caller, name);
	}
	return calls[index];
}

/* With the figures of the whole sample. */
static void grow_tree(struct node *root, const struct sample_head *sample,
		      const struct symbols *symbols)
{
	const struct sample_node *nodes = sample_nodes(sample);
	AUTO_FREE struct node **calls = xcalloc(sample->nr_nodes + 1, sizeof(struct node *));

	calls[0] = root;
	for (uint32_t i = 1; i < sample->nr_nodes; i++) {
		struct estimate *of = node_for(calls, nodes, i, symbols)->own.of;

		if (calls[i] != calls[nodes[i].parent])
			of[MEASURE_CALLS].value += (double)nodes[i].calls;
		of[EVENT_REP_BYTES].value += (double)nodes[i].rep_bytes;
		for (enum kind kind = 0; kind < NR_KINDS; kind++) {
			of[MEASURE_OWN].value += (double)nodes[i].runs[kind];
			if (event_of(kind) >= 0)
				of[event_of(kind)].value += (double)nodes[i].runs[kind];
		}
	}
}

json_t *sample_count(const struct sample_head *sample, const struct counted_kernel *kernel,
		     double ops, bool deferred)
{
	json_t *functions = json_object(), *events = json_object(), *nops = json_object();
	AUTO_TREE *root = tree_new();
	struct measures all = { 0 };

	grow_tree(deferred ? node_callee(root, DEFERRED_WORK) : root, sample, &kernel->symbols);
	for_each_node(node, root) {
		struct estimate *of = node->own.of;

		if (function_is_thunk(node->name))
			of[EVENT_THUNKS] = of[MEASURE_CALLS];
		for (size_t i = 0; i < NR_MEASURES; i++)
			of[i].low = of[i].high = of[i].value = per_operation(of[i].value, ops);
		measures_add(&all, &node->own);
		if (of[MEASURE_OWN].value > 0)
			totals_add(functions, node->name, of[MEASURE_OWN].value);
		if (of[EVENT_NOPS].value > 0)
			totals_add(nops, node->name, of[EVENT_NOPS].value);
	}
	for (size_t i = 0; i < NR_EVENTS; i++)
		json_set_number(events, count_events[i].key, all.of[i].value);

	json_t *count = json_pack(
		"{so si so so so so so}", "instructions", json_number(all.of[MEASURE_OWN].value),
		"deferred", 0, COUNT_EVENTS, events, COUNT_FUNCTIONS, functions, COUNT_NOPS, nops,
		"callers", callers_of(sample, &kernel->symbols), COUNT_CALLS, tree_json(root));

	if (kernel->vmlinux_fd >= 0)
		json_object_set_new(
			count, COUNT_ADDRESSES,
			json_pack("[o]", sample_addresses(sample, &kernel->symbols, ops)));
	return count;
}
