/*
 * Matches two call trees from the root down. Callees that have one name and as many calls on both
 * sides are matched in turn, and the rest belong to their caller. One that only one side has is
 * first dissolved in its caller, so that what lies below a renamed or inlined function still meets.
 */
#include "analysis/causes/causes.h"
#include "analysis/metrics/instructions.h"

#include <math.h>

/* What a call can cost that inlining saves: itself, its return, its arguments and its frame. */
#define CALL_OVERHEAD 16
/* Smaller functions run all over the kernel, and would seem to move between unrelated causes. */
#define LEAST_RELOCATED 100

enum {
	MATCHED = 1 << 0,
	RELOCATED = 1 << 1, /* it is matched apart from its callers, which differ */
};

struct parts {
	struct part {
		struct node *node;
		const char *origin; /* the callee that it is, or lies under */
	} * at;
	size_t count;
};

struct matching {
	json_t *causes;
	bool only_exact;
	const json_t *row_events;
};

/* One function under one chain of callers, on both sides. */
struct pairing {
	struct matching *matching;
	struct parts open[2]; /* callees that are neither matched nor booked yet */
	struct measures booked[2];
	json_t *by_origin;
	json_t *calls[2]; /* by callee */
	/*
	 * The side's less the baseline's, of its own instructions and of the callees that only one
	 * has.
	 */
	double own, one_sided, one_sided_calls;
	double parting; /* the place of the first callee that is not matched, or NAN */
};

static void add_callees(struct parts *parts, const struct node *node, const char *origin)
{
	for_each_callee(callee, node)
		if (!(callee->marks & RELOCATED))
			*PUSH(parts->at, parts->count) =
				(struct part){ callee, origin ?: callee->name };
}

/* Moves those of this name out of the list. */
static struct parts take_named(struct parts *from, const char *name)
{
	struct parts taken = { 0 };
	size_t kept = 0;

	for (size_t i = 0; i < from->count; i++) {
		if (text_is(from->at[i].node->name, name))
			*PUSH(taken.at, taken.count) = from->at[i];
		else
			from->at[kept++] = from->at[i];
	}
	from->count = kept;
	return taken;
}

static struct estimate sum_named(const struct parts *parts, const char *name, size_t measure)
{
	struct estimate sum = { 0 };

	for (size_t i = 0; i < parts->count; i++)
		if (text_is(parts->at[i].node->name, name))
			sum = estimates_sum(sum, parts->at[i].node->own.of[measure]);
	return sum;
}

static bool has_named(const struct parts *parts, const char *name)
{
	for (size_t i = 0; i < parts->count; i++)
		if (text_is(parts->at[i].node->name, name))
			return true;
	return false;
}

/* A function that was entered before the sample began has no calls, yet may be there or not. */
static bool comes_by_chance(const struct parts open[2], const char *name)
{
	struct estimate calls[2];
	bool varies = false;

	for (size_t side = 0; side < 2; side++) {
		const struct estimate own = sum_named(&open[side], name, MEASURE_OWN);

		calls[side] = sum_named(&open[side], name, MEASURE_CALLS);
		varies |= calls[side].low < calls[side].high ||
			  (calls[side].high == 0 && own.low == 0 && own.high > 0);
	}
	return varies && !counts_are_apart(calls[0], calls[1]);
}

static bool is_called_alike(const struct parts open[2], const char *name)
{
	return has_named(&open[0], name) && has_named(&open[1], name) &&
	       sum_named(&open[0], name, MEASURE_CALLS).value ==
		       sum_named(&open[1], name, MEASURE_CALLS).value;
}

static void match(struct matching *matching, const char *name, const struct parts both[2]);

/* NOLINTNEXTLINE(misc-no-recursion): to MOST_DEPTH */
static void pair_off(struct pairing *pairing)
{
	struct parts *open = pairing->open;

	for (size_t side = 0; side < 2; side++) {
		for (size_t i = 0; i < open[side].count;) {
			const char *name = open[side].at[i].node->name;
			const bool by_chance = comes_by_chance(open, name);

			if (!by_chance && !is_called_alike(open, name)) {
				i++;
				continue;
			}

			const struct parts both[2] = { take_named(&open[0], name),
						       take_named(&open[1], name) };

			if (!by_chance)
				match(pairing->matching, name, both);
			free(both[0].at);
			free(both[1].at);
		}
	}
}

static void book(struct pairing *pairing, size_t side, const struct node *node, const char *origin)
{
	measures_add(&pairing->booked[side], &node->own);
	totals_add(pairing->by_origin, origin, (side ? 1 : -1) * node->own.of[MEASURE_OWN].value);
}

static struct node *next_in_place(const struct node *node, const struct node *top)
{
	struct node *next = node_after(node, top, true);

	while (next && (next->marks & RELOCATED))
		next = node_after(next, top, false);
	return next;
}

static json_t *names_below(const struct parts *parts)
{
	json_t *names = json_object();

	for (size_t i = 0; i < parts->count; i++)
		for (const struct node *node = parts->at[i].node; node;
		     node = next_in_place(node, parts->at[i].node))
			json_object_set_new_nocheck(names, node->name, json_null());
	return names;
}

/* Those that the other side has further down have to wait for it. False if none could be. */
static bool dissolve(struct pairing *pairing)
{
	json_t *below[2] = { names_below(&pairing->open[0]), names_below(&pairing->open[1]) };
	bool any = false;

	for (size_t side = 0; side < 2; side++) {
		const struct parts before = pairing->open[side];
		struct parts *after = &pairing->open[side];

		*after = (struct parts){ 0 };
		for (const struct part *part = before.at; part && part < before.at + before.count;
		     part++) {
			const struct estimate *own = part->node->own.of;

			if (json_object_get(below[!side], part->node->name)) {
				*PUSH(after->at, after->count) = *part;
				continue;
			}
			any = true;
			book(pairing, side, part->node, part->origin);
			add_callees(after, part->node, part->origin);
			if (part->origin != part->node->name)
				continue;
			pairing->one_sided += (side ? 1 : -1) * own[MEASURE_OWN].value;
			pairing->one_sided_calls += own[MEASURE_CALLS].value;
		}
		free(before.at);
	}
	json_decref(below[0]);
	json_decref(below[1]);
	return any;
}

/*
 * A function whose instructions vary takes its path by chance, as an allocator does. An event on
 * that path can repeat by luck, and so counts only if the whole row has it.
 */
static double difference(const struct pairing *pairing, size_t measure)
{
	const struct estimate before = pairing->booked[0].of[measure],
			      after = pairing->booked[1].of[measure];
	const bool is_in_row = measure < NR_COSTLY_EVENTS &&
			       json_at(pairing->matching->row_events, count_events[measure].key);
	const bool exact = counts_are_exact(before, after) &&
			   (is_in_row || counts_are_exact(pairing->booked[0].of[MEASURE_OWN],
							  pairing->booked[1].of[MEASURE_OWN]));

	return counts_are_apart(before, after) && (exact || !pairing->matching->only_exact)
		       ? after.value - before.value
		       : 0;
}

/* The function gains what a callee had, or the reverse, and all that is left is the call's cost. */
static bool is_inlining(const struct pairing *pairing, double change)
{
	return change == pairing->own + pairing->one_sided &&
	       pairing->own * pairing->one_sided < 0 && change * pairing->one_sided >= 0 &&
	       fabs(change) <=
		       fmin(CALL_OVERHEAD * pairing->one_sided_calls, 2 * fabs(pairing->own));
}

static void record_callees(json_t *cause, const struct pairing *pairing)
{
	const char *name;
	json_t *value;

	json_object_foreach(pairing->by_origin, name, value) {
		const double before = totals_at(pairing->calls[0], name),
			     after = totals_at(pairing->calls[1], name);

		if (before == after || json_number_value(value) == 0)
			continue;

		json_t *callee = json_member(json_member(cause, "callees"), name);

		json_set_text(callee, "name", name);
		totals_add(callee, "change", json_number_value(value));
		totals_add(callee, "baseline_calls", before);
		totals_add(callee, "calls", after);
	}
}

/* The root is no function. What is entered from there more or less often is its own cause. */
static void record(const struct pairing *pairing, const char *name)
{
	const double change = difference(pairing, MEASURE_OWN);
	AUTO_JSON *events = json_object();
	AUTO_WORDS origins = { 0 };
	bool costly = false;

	for (size_t i = 0; i < NR_COSTLY_EVENTS; i++) {
		if (difference(pairing, i) == 0)
			continue;
		json_set_number(events, count_events[i].key, difference(pairing, i));
		costly |= i != EVENT_THUNKS;
	}
	if (change == 0 && !json_object_size(events))
		return;
	if (!name || text_is(name, DEFERRED_WORK))
		totals_names(&origins, pairing->by_origin);

	json_t *cause = json_member(pairing->matching->causes, origins.count ? origins.at[0] : name ?: DEFERRED_WORK);

	totals_add(cause, "change", change);
	json_set_number(cause, "parting", fmin(json_number_at(cause, "parting"), pairing->parting));
	totals_merge(json_member(cause, "events"), events);
	if (change != 0)
		record_callees(cause, pairing);
	json_object_set_new(cause, "moved",
			    json_boolean(!json_is_false(json_at(cause, "moved")) && !costly &&
					 is_inlining(pairing, change)));
}

/* NOLINTNEXTLINE(misc-no-recursion): to MOST_DEPTH */
static void match(struct matching *matching, const char *name, const struct parts both[2])
{
	struct pairing pairing = { matching, .parting = NAN, .by_origin = json_object(),
				   .calls = { json_object(), json_object() } };
	struct parts *open = pairing.open;

	for (size_t side = 0; side < 2; side++) {
		for (size_t i = 0; i < both[side].count; i++) {
			both[side].at[i].node->marks |= MATCHED;
			measures_add(&pairing.booked[side], &both[side].at[i].node->own);
			add_callees(&open[side], both[side].at[i].node, NULL);
		}
	}
	pairing.own =
		pairing.booked[1].of[MEASURE_OWN].value - pairing.booked[0].of[MEASURE_OWN].value;
	pair_off(&pairing);
	for (size_t side = 0; side < 2; side++) {
		for (size_t i = 0; i < open[side].count; i++) {
			const struct node *node = open[side].at[i].node;

			totals_add(pairing.calls[side], node->name,
				   node->own.of[MEASURE_CALLS].value);
			pairing.parting = fmin(pairing.parting, node->place);
		}
	}
	while ((open[0].count || open[1].count) && dissolve(&pairing))
		pair_off(&pairing);
	for (size_t side = 0; side < 2; side++) {
		for (size_t i = 0; i < open[side].count; i++)
			for (const struct node *node = open[side].at[i].node; node;
			     node = next_in_place(node, open[side].at[i].node))
				book(&pairing, side, node, open[side].at[i].origin);
	}
	record(&pairing, name);
	for (size_t side = 0; side < 2; side++) {
		free(open[side].at);
		json_decref(pairing.calls[side]);
	}
	json_decref(pairing.by_origin);
}

static void match_roots(struct matching *matching, struct node *const roots[2])
{
	struct part tops[2] = { { roots[0], NULL }, { roots[1], NULL } };

	json_object_clear(matching->causes);
	match(matching, NULL, (struct parts[]){ { &tops[0], 1 }, { &tops[1], 1 } });
}

/* Work that other callers have taken over, with as many calls, has not changed by that. */
static void match_relocated(struct matching *matching, struct node *const roots[2])
{
	struct parts unmatched[2] = { 0 };
	AUTO_WORDS names = { 0 };

	for (size_t side = 0; side < 2; side++)
		for_each_node(node, roots[side])
			if (!(node->marks & MATCHED) &&
			    node_inclusive(node).value >=
				    LEAST_RELOCATED * fmax(node->own.of[MEASURE_CALLS].value, 0.5))
				PUSH(unmatched[side].at, unmatched[side].count)->node = node;
	for (size_t i = 0; i < unmatched[0].count; i++) {
		const char *name = unmatched[0].at[i].node->name;

		if (is_called_alike(unmatched, name) && !comes_by_chance(unmatched, name))
			words_add_once(&names, name);
	}
	for (size_t side = 0; side < 2; side++)
		for (size_t i = 0; i < unmatched[side].count; i++)
			if (words_have(&names, unmatched[side].at[i].node->name))
				unmatched[side].at[i].node->marks |= RELOCATED;
	if (names.count)
		match_roots(matching, roots);
	for (size_t i = 0; i < names.count; i++) {
		const struct parts both[2] = { take_named(&unmatched[0], names.at[i]),
					       take_named(&unmatched[1], names.at[i]) };

		match(matching, names.at[i], both);
		free(both[0].at);
		free(both[1].at);
	}
	free(unmatched[0].at);
	free(unmatched[1].at);
}

json_t *trees_match(struct node *const roots[2], bool only_exact, const json_t *row_events)
{
	struct matching matching = { json_object(), only_exact, row_events };

	for (size_t side = 0; side < 2; side++) {
		unsigned int place = 0;

		for_each_node(node, roots[side])
			node->place = place++;
	}
	match_roots(&matching, roots);
	if (json_object_size(matching.causes) > 1)
		match_relocated(&matching, roots);
	return matching.causes;
}
