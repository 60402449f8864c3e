#include "count/count.h"

#include "result/counts.h"

#include <math.h>
#include <stdlib.h>

#define FEWEST_UNDISTURBED 3
#define STEPS 64

static int by_instructions(const void *a, const void *b)
{
	const struct sample_head *left = *(const struct sample_head *const *)a;
	const struct sample_head *right = *(const struct sample_head *const *)b;

	return (left->instructions > right->instructions) -
	       (left->instructions < right->instructions);
}

/* NULL for the first gives the first, and the last gives NULL. */
static const struct sample_head *next_sample(const struct ledger *ledger,
					     const struct sample_head *sample)
{
	const char *at =
		sample ? (const char *)(sample->entries + sample->nr_entries) : ledger->bytes;

	return at < ledger->bytes + ledger->used ? (const struct sample_head *)at : NULL;
}

const struct sample_head *samples_typical(const struct ledger *ledger)
{
	const struct sample_head **all = NULL, *typical = NULL;
	size_t count = 0, undisturbed = 0, kept = 0;

	for (const struct sample_head *at = NULL; (at = next_sample(ledger, at));) {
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

	for (const struct sample_head *at = NULL; (at = next_sample(ledger, at));)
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

static bool is_thunk(const char *name)
{
	const unsigned int roles = function_roles(name);

	return (roles & (ROLE_THUNK | ROLE_RETURN_THUNK)) && !(roles & ROLE_ITS);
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

static void add_caller(json_t *callers, const char *name, const struct symbol *caller)
{
	if (caller && !text_is(caller->name, name) && !json_object_get(callers, name))
		json_set_text(callers, name, caller->name);
}

/* In steps that binary fractions hold exactly, so that sums and differences have no error. */
static double per_operation(double total, double ops)
{
	return rint(STEPS * total / ops) / STEPS;
}

/* Gives their sum. */
static double divide(json_t *functions, double ops)
{
	double total = 0;
	const char *name;
	json_t *value;
	void *next;

	json_object_foreach_safe(functions, next, name, value) {
		const double each = per_operation(json_number_value(value), ops);

		total += each;
		if (each > 0)
			json_set_number(functions, name, each);
		else
			json_object_del(functions, name);
	}
	return total;
}

json_t *sample_count(const struct sample_head *sample, const struct symbols *symbols, double ops)
{
	json_t *functions = json_object(), *callers = json_object(), *events = json_object(),
	       *nops = json_object();
	double totals[NR_EVENTS] = { [EVENT_REP_BYTES] = (double)sample->rep_bytes };

	for (size_t i = 0; i < sample->nr_entries; i++) {
		const struct sample_entry *entry = &sample->entries[i];
		const struct symbol *symbol = symbols_find(symbols, entry->address);
		const char *name = symbol			       ? symbol->name
				   : entry->kind == KIND_INDIRECT_JUMP ? ITS_THUNK
								       : GENERATED_CODE;

		totals_add(functions, name, (double)entry->runs);
		if (entry->kind == KIND_NOP)
			totals_add(nops, name, (double)entry->runs);
		if (event_of(entry->kind) >= 0)
			totals[event_of(entry->kind)] += (double)entry->runs;
		if (symbol && entry->address == symbol->from && is_thunk(name))
			totals[EVENT_THUNKS] += (double)entry->runs;
		if (entry->caller)
			add_caller(callers, name, symbols_find(symbols, entry->caller));
	}
	for (size_t i = 0; i < NR_EVENTS; i++)
		json_set_number(events, count_events[i].key, per_operation(totals[i], ops));

	const double instructions = divide(functions, ops);

	divide(nops, ops);
	return json_pack("{so si so so so so}", "instructions", json_number(instructions),
			 "deferred", 0, COUNT_EVENTS, events, COUNT_FUNCTIONS, functions,
			 COUNT_NOPS, nops, "callers", callers);
}
