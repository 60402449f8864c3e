#include "analysis/predict/predict.h"

#include "result/derived.h"
#include "result/metrics.h"

#include <stdlib.h>
#include <string.h>

/* A row whose margin is within so many times its entries' change is the better guess of the two. */
#define MAX_MARGIN 2
#define RETURNS "returns from libc"
#define WRAPPED_ROW "entry/getpid-libc"
#define BARE_ROW "syscall/getpid"

struct bill {
	struct prediction *prediction;
	const struct prices *prices;
	struct activity unpaid; /* what no term has been charged for yet */
};

struct estimate estimate_times(struct estimate estimate, double factor)
{
	return (struct estimate){ factor * estimate.value, factor * estimate.low,
				  factor * estimate.high };
}

/* strace -c counts a call when it returns. */
static bool countable(const struct call *call)
{
	return call->count && strcmp(call->name, "exit") && strcmp(call->name, "exit_group");
}

static double entries_in(const struct price *price)
{
	double entries = 0;

	for (size_t i = 0; i < price->calls.count; i++)
		entries += price->calls.at[i].count;
	return entries;
}

/*
 * An fsync of 300 us that moved by 2 +- 10 us says less about itself than the bare entry does,
 * and a few thousand of them would bury everything else.
 */
static bool too_noisy(const struct price *price, double entries_ns)
{
	const double least_ns = price->least_ns, most_ns = price->most_ns;
	const double width_ns =
		fmin(price->change_ns.high - price->change_ns.low, most_ns - least_ns);

	if (!(width_ns / 2 > MAX_MARGIN * fabs(entries_ns)))
		return false;
	return least_ns <= fmax(entries_ns, 0) && most_ns >= fmin(entries_ns, 0);
}

/* Of one operation, less so many of its entries that are not wanted, split into equal parts. */
static struct term priced(const struct bill *bill, const struct price *price, double unwanted,
			  double parts)
{
	const struct estimate entry_ns = bill->prices->entry->change_ns;
	const double entries = entries_in(price);
	struct term term = { .row = price->row->name, .each_ns = price->change_ns };

	if (price != bill->prices->entry && too_noisy(price, entries * entry_ns.value)) {
		term.basis = BASIS_NOISY;
		term.each_ns = estimate_times(entry_ns, entries - unwanted);
		term.hidden_ns = fmax(0, fmin(price->change_ns.high, price->most_ns) -
						 entries * entry_ns.value) /
				 parts;
	} else if (unwanted > 0) {
		term.each_ns.value -= unwanted * entry_ns.value;
		term.each_ns.low -= unwanted * entry_ns.high;
		term.each_ns.high -= unwanted * entry_ns.low;
	}
	term.each_ns = estimate_times(term.each_ns, 1 / parts);
	return term;
}

static void add_term(struct bill *bill, struct term term, const char *name, double count,
		     double calls)
{
	term.name = xstrdup(name);
	term.count = count;
	term.calls = calls;
	*PUSH(bill->prediction->terms, bill->prediction->nr_terms) = term;
}

/* Where a row was measured with --counters, its own faults and switches are in its price. */
static void cover_events(struct bill *bill, const struct price *price, double ops)
{
	AUTO_JSON *per_op = row_counters_per_op(price->row);

	bill->unpaid.faults -= ops * fmax(json_number_at(per_op, "page_faults"), 0);
	bill->unpaid.switches -= ops * fmax(json_number_at(per_op, "context_switches"), 0);
}

static double whole_operations(const struct bill *bill, const struct price *price)
{
	double ops = INFINITY;

	for (size_t i = 0; i < price->calls.count; i++) {
		const struct call *call = &price->calls.at[i];
		const struct call_total *left = activity_find(&bill->unpaid, call->name);

		if (countable(call))
			ops = fmin(ops, left ? floor(left->count / call->count) : 0);
	}
	return isinf(ops) ? 0 : ops;
}

/* Takes all of the row's calls off the bill together, so that a timed pair is charged once. */
static void charge_operations(struct bill *bill, const struct price *price)
{
	const double ops = whole_operations(bill, price);
	struct words names = { 0 };
	double calls = 0;

	if (ops == 0)
		return;
	for (size_t i = 0; i < price->calls.count; i++) {
		const struct call *call = &price->calls.at[i];

		if (!countable(call))
			continue;
		activity_find(&bill->unpaid, call->name)->count -= ops * call->count;
		calls += ops * call->count;
		if (call->count > 1)
			words_add(&names, "%s*%u", call->name, call->count);
		else
			words_add(&names, "%s", call->name);
	}

	const struct term term = priced(bill, price, 0, 1);
	AUTO_FREE char *name = words_take(&names, "+");

	if (term.basis == BASIS_ROW)
		cover_events(bill, price, ops);
	add_term(bill, term, name, ops, calls);
}

/* Not if the row includes another program's calls, or an unknown number of its own. */
static bool prices_calls(const struct price *price)
{
	const char *subject = price_subject(price);
	const struct call *own = subject ? calls_find(&price->calls, subject) : NULL;

	return subject && !price->calls.open_ended && (!own || own->count);
}

static bool is_own_row(const struct price *price)
{
	return prices_calls(price) && calls_find(&price->calls, price_subject(price));
}

static const struct price *own_row(const struct prices *prices, const char *call)
{
	for (size_t i = 0; i < prices->count; i++)
		if (is_own_row(&prices->at[i]) && !strcmp(price_subject(&prices->at[i]), call))
			return &prices->at[i];
	return NULL;
}

/* Pairs go first, the dearest first, or a call's cheap row would use up a dear row's partner. */
static int by_claim(const void *left, const void *right)
{
	const struct price *a = *(const struct price *const *)left;
	const struct price *b = *(const struct price *const *)right;

	if (is_own_row(a) != is_own_row(b))
		return is_own_row(b) - is_own_row(a);
	if ((a->calls.count > 1) != (b->calls.count > 1))
		return (b->calls.count > 1) - (a->calls.count > 1);
	if (a->row->ns_per_op != b->row->ns_per_op)
		return a->row->ns_per_op < b->row->ns_per_op ? 1 : -1;
	return strcmp(a->row->name, b->row->name);
}

static void charge_rows(struct bill *bill)
{
	AUTO_FREE const struct price **order = NULL;
	size_t count = 0;

	for (size_t i = 0; i < bill->prices->count; i++)
		if (prices_calls(&bill->prices->at[i]))
			*PUSH(order, count) = &bill->prices->at[i];
	if (count)
		qsort(order, count, sizeof(const struct price *), by_claim);
	for (size_t i = 0; i < count; i++)
		charge_operations(bill, order[i]);
}

/* If fork's row has wait4 and wait4's has fork, nothing says which of them the change is due to. */
static bool inseparable(const struct prices *prices, const struct price *price, const char *call)
{
	for (size_t i = 0; i < price->calls.count; i++) {
		const struct price *partner = own_row(prices, price->calls.at[i].name);

		if (partner && partner != price && calls_find(&partner->calls, call))
			return true;
	}
	return false;
}

static void charge_unmatched(struct bill *bill, const struct call_total *call)
{
	const struct price *entry = bill->prices->entry;
	const struct price *price = own_row(bill->prices, call->name);
	struct term term = { .row = entry->row->name,
			     .basis = BASIS_ENTRY,
			     .each_ns = entry->change_ns };

	if (price && !inseparable(bill->prices, price, call->name)) {
		const double own = calls_find(&price->calls, call->name)->count;

		term = priced(bill, price, entries_in(price) - own, own);
	}
	add_term(bill, term, call->name, call->count, call->count);
}

static bool splits_into_events(const struct price *price)
{
	return price->row->parts <= 1 ||
	       (!isnan(row_ns_per_part(price->row)) && !isnan(row_ns_per_part(price->b_row)));
}

static void refuse_split(struct prediction *prediction, const char *name, const struct price *price)
{
	words_add(&prediction->unpriced, "%s (%s does not give the time of one)", name,
		  price->row->name);
	words_add(&prediction->rows_used, "%s", price->row->name);
}

/* The calls that the row makes to cause the event are no part of its price. */
static void charge_events(struct bill *bill, const char *name, const char *row, double count)
{
	const struct price *price = prices_find(bill->prices, row);

	if (isnan(count))
		words_add(&bill->prediction->unpriced, "%s (not counted)", name);
	else if (!price && count > 0)
		words_add(&bill->prediction->unpriced, "%s (no row %s)", name, row);
	else if (price && count >= 1 && !splits_into_events(price))
		refuse_split(bill->prediction, name, price);
	else if (price && count >= 1)
		add_term(bill, priced(bill, price, entries_in(price), fmax(price->row->parts, 1)),
			 name, floor(count), 0);
}

/*
 * Rows make their calls inline, but programs call a function and then return from it. What the
 * kernel did meanwhile can make that return dearer: on a Zen 3, a seccomp filter added 60 ns to the
 * inline getpid and 96 ns to libc's. One price for all calls is rough: see docs/figures.md.
 */
static void charge_returns(struct bill *bill)
{
	const struct price *wrapped = prices_find(bill->prices, WRAPPED_ROW);
	const struct price *bare = prices_find(bill->prices, BARE_ROW);
	const double calls = bill->prediction->calls;

	if (calls == 0)
		return;
	if (!wrapped || !bare) {
		words_add(&bill->prediction->unpriced, RETURNS " (no row %s)",
			  wrapped ? BARE_ROW : WRAPPED_ROW);
		return;
	}

	const struct estimate with_ns = wrapped->change_ns, without_ns = bare->change_ns;
	const struct term term = { .row = wrapped->row->name,
				   .each_ns = { with_ns.value - without_ns.value,
						with_ns.low - without_ns.high,
						with_ns.high - without_ns.low } };

	add_term(bill, term, RETURNS, calls, 0);
	words_add_once(&bill->prediction->rows_used, BARE_ROW);
}

static int by_size(const void *left, const void *right)
{
	const struct term *a = left, *b = right;
	const double a_ns = fabs(a->count * a->each_ns.value),
		     b_ns = fabs(b->count * b->each_ns.value);

	return a_ns != b_ns ? (a_ns < b_ns ? 1 : -1) : strcmp(a->name, b->name);
}

/* Bounds add up as they are: rows share the entry's error, so their errors need not cancel. */
static void add_up(struct prediction *prediction)
{
	struct estimate *sum_s = &prediction->extra_cpu_s;

	for (size_t i = 0; i < prediction->nr_terms; i++) {
		const struct term *term = &prediction->terms[i];

		sum_s->value += term->count * term->each_ns.value / 1e9;
		sum_s->low += term->count * term->each_ns.low / 1e9;
		sum_s->high += term->count * term->each_ns.high / 1e9;
		prediction->hidden_s += term->count * term->hidden_ns / 1e9 / prediction->cpus;
		prediction->entry_calls += term->basis == BASIS_ENTRY ? term->calls : 0;
		prediction->noisy_calls += term->basis == BASIS_NOISY ? term->calls : 0;
	}
	prediction->extra_s = estimate_times(*sum_s, 1 / prediction->cpus);

	const struct estimate share =
		estimate_times(prediction->extra_s, 1 / prediction->activity->elapsed_s);

	prediction->ratio = (struct estimate){ 1 + share.value, 1 + share.low, 1 + share.high };
}

void predict(struct prediction *prediction, const struct prices *prices,
	     const struct activity *activity)
{
	struct bill bill = { prediction,
			     prices,
			     { .faults = activity->faults, .switches = activity->switches } };

	*prediction = (struct prediction){ .prices = prices,
					   .activity = activity,
					   .calls = activity_total_calls(activity),
					   .cpus = fmax(activity->busy_cpus, 1) };
	for (size_t i = 0; i < activity->nr_calls; i++)
		*PUSH(bill.unpaid.calls, bill.unpaid.nr_calls) = activity->calls[i];
	charge_rows(&bill);
	for (size_t i = 0; i < bill.unpaid.nr_calls; i++)
		if (bill.unpaid.calls[i].count > 0)
			charge_unmatched(&bill, &bill.unpaid.calls[i]);
	charge_events(&bill, "page faults", "entry/page-fault", bill.unpaid.faults);
	charge_events(&bill, "context switches", "sched/pingpong", bill.unpaid.switches);
	charge_returns(&bill);
	activity_free(&bill.unpaid);
	if (prediction->nr_terms)
		qsort(prediction->terms, prediction->nr_terms, sizeof(struct term), by_size);
	add_up(prediction);
	prediction_check(prediction);
}

struct estimate term_extra_s(const struct prediction *prediction, const struct term *term)
{
	return estimate_times(term->each_ns, term->count / 1e9 / prediction->cpus);
}

const char *basis_name(enum basis basis)
{
	static const char *const names[] = { "row", "noisy", "entry" };

	return names[basis];
}

void prediction_free(struct prediction *prediction)
{
	for (size_t i = 0; i < prediction->nr_terms; i++)
		free(prediction->terms[i].name);
	free(prediction->terms);
	words_free(&prediction->unpriced);
	words_free(&prediction->rows_used);
	notices_free(&prediction->notices);
}
