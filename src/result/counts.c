#include "result/counts.h"

#include "host/landmarks.h"
#include "result/shared.h"
#include "result/tree.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const struct count_event_names count_events[NR_EVENTS] = {
	[EVENT_LOCKED] = { "locked", "locked", "locked" },
	[EVENT_CR3_WRITES] = { "cr3_writes", "CR3 write", "CR3 writes" },
	[EVENT_INVALIDATIONS] = { "tlb_invalidations", "TLB invalidation", "TLB invalidations" },
	[EVENT_MSR_ACCESSES] = { "msr_accesses", "MSR access", "MSR accesses" },
	[EVENT_VERW] = { "verw", "VERW", "VERW" },
	[EVENT_FENCES] = { "fences", "fence", "fences" },
	[EVENT_INDIRECT_BRANCHES] = { "indirect_branches", "indirect branch", "indirect branches" },
	[EVENT_THUNKS] = { "thunks", "thunk", "thunks" },
	[EVENT_REP_BYTES] = { "rep_bytes", "byte by rep", "bytes by rep" },
	[EVENT_NOPS] = { "nops", "no-op", "no-ops" },
};

static const char *const groups[] = { COUNT_EVENTS, COUNT_FUNCTIONS, COUNT_NOPS };

struct estimate count_total(const json_t *count)
{
	const double value = json_number_at(count, "instructions");

	return (struct estimate){ value, fmin(value, json_number_at(count, "low")),
				  fmax(value, json_number_at(count, "high")) };
}

struct estimate count_part(const json_t *count, const char *group, const char *name)
{
	const double value = totals_at(json_at(count, group), name);
	const json_t *range = json_object_get(json_at(json_at(count, "ranges"), group), name);

	return (struct estimate){ value, range ? json_number_at_index(range, 0) : value,
				  range ? json_number_at_index(range, 1) : value };
}

double count_of_roles(const json_t *count, unsigned int roles)
{
	double instructions = 0;
	const char *name;
	json_t *value;

	json_object_foreach(json_at(count, COUNT_FUNCTIONS), name, value)
		if (function_roles(name, roles))
			instructions += json_number_value(value);
	return instructions;
}

double count_boots(const json_t *count)
{
	return fmax(json_number_at(count, "boots"), 1);
}

bool count_is_exact(const json_t *count)
{
	return count_boots(count) > 1 && count_total(count).low == count_total(count).high;
}

bool function_is_placement(const char *name)
{
	return function_roles(name, ROLE_ITS);
}

bool function_is_thunk(const char *name)
{
	const unsigned int roles = function_roles(name, ROLES_OF_THUNKS);

	return roles && !(roles & ROLE_ITS);
}

const char *result_miscount(const struct result *result)
{
	const char *append = json_text_at(result->side, "append");

	if (json_number_at(result->side, "count_method") != 1)
		return NULL;
	if (strverscmp(json_text_at(result->host, "kernel.release") ?: "", "6.16") >= 0 &&
	    !text_is(json_text_at(result->host, "mitigations.retpoline"), "off"))
		return "syscost 0.2.0 missed the deferred work and the retpolines "
		       "of Linux 6.16 and later";
	if (text_lists(append, "nolapic") || text_lists(append, "nolapic_timer"))
		return "syscost 0.2.0 counted the timer interrupts "
		       "of a kernel without an APIC timer";
	return NULL;
}

void count_add_deferred(json_t *count, const json_t *deferred)
{
	totals_add(count, "instructions", count_total(deferred).value);
	totals_add(count, "deferred", count_total(deferred).value);
	for (size_t i = 0; i < ARRAY_SIZE(groups); i++)
		totals_merge(json_at(count, groups[i]), json_at(deferred, groups[i]));
	json_object_update_missing(json_at(count, "callers"), json_at(deferred, "callers"));
	json_array_extend(json_at(count, COUNT_CALLS), json_at(deferred, COUNT_CALLS));
	json_array_extend(json_at(count, COUNT_ADDRESSES), json_at(deferred, COUNT_ADDRESSES));
}

/* The group's total if name is NULL. */
static struct estimate range_of(const json_t *counts, const char *group, const char *name)
{
	struct estimate range = { NAN, NAN, NAN };

	for (size_t i = 0; i < json_array_size(counts); i++) {
		const json_t *count = json_array_get(counts, i);
		const struct estimate own =
			name ? count_part(count, group, name) : count_total(count);

		range.low = fmin(range.low, own.low);
		range.high = fmax(range.high, own.high);
	}
	return range;
}

static json_t *ranges_of(const json_t *counts, const char *group)
{
	json_t *names = json_object(), *ranges = json_object(), *value;
	const char *name;

	for (size_t i = 0; i < json_array_size(counts); i++) {
		json_object_update(names, json_at(json_array_get(counts, i), group));
		json_object_update(names,
				   json_at(json_at(json_array_get(counts, i), "ranges"), group));
	}
	json_object_foreach(names, name, value) {
		const struct estimate range = range_of(counts, group, name);

		if (range.low < range.high)
			json_object_set_new(
				ranges, name,
				json_pack("[oo]", json_number(range.low), json_number(range.high)));
	}
	json_decref(names);
	return ranges;
}

static const json_t *median_count(const json_t *counts)
{
	const json_t *chosen = NULL;

	/* The smallest that is at least as large as half of them. */
	for (size_t i = 0; i < json_array_size(counts); i++) {
		const double own = count_total(json_array_get(counts, i)).value;
		size_t reached = 0;

		for (size_t j = 0; j < json_array_size(counts); j++)
			reached += count_total(json_array_get(counts, j)).value <= own;
		if (2 * reached >= json_array_size(counts) && !(count_total(chosen).value <= own))
			chosen = json_array_get(counts, i);
	}
	return chosen;
}

/* NULL unless every count has a tree. */
static json_t *merge_trees(const json_t *counts, const json_t *middle)
{
	AUTO_TREE *root = NULL;

	for (size_t i = 0; i < json_array_size(counts); i++) {
		const json_t *count = json_array_get(counts, i);

		if (!json_at(count, COUNT_CALLS))
			return NULL;
		if (json_equal(json_at(count, COUNT_CALLS), json_at(middle, COUNT_CALLS)))
			continue;

		AUTO_TREE *other = tree_of(count);

		root = root ?: tree_of(middle);
		if (root && other)
			tree_widen(root, other);
	}
	return root ? tree_json(root) : json_incref(json_at(middle, COUNT_CALLS));
}

json_t *counts_merge(const json_t *counts)
{
	const json_t *middle = median_count(counts);
	const struct estimate range = range_of(counts, NULL, NULL);
	const char *program = NULL;
	AUTO_JSON *shares = json_array();
	double boots = 0;

	if (!middle)
		return NULL;
	for (size_t i = 0; i < json_array_size(counts); i++) {
		boots += count_boots(json_array_get(counts, i));
		json_array_append(shares, json_at(json_array_get(counts, i), COUNT_SHARED));
		program = program ?: json_text_at(json_array_get(counts, i), COUNT_PROGRAM);
	}

	json_t *merged = json_object(), *ranges = json_object();
	json_t *functions = json_at(middle, COUNT_FUNCTIONS), *sorted = json_object();
	AUTO_WORDS names = { 0 };

	totals_names(&names, functions);
	for (size_t i = 0; i < names.count; i++)
		json_object_set(sorted, names.at[i], json_object_get(functions, names.at[i]));
	for (size_t i = 0; i < ARRAY_SIZE(groups); i++)
		json_object_set_new(ranges, groups[i], ranges_of(counts, groups[i]));
	json_set_number(merged, "instructions", count_total(middle).value);
	json_set_number(merged, "low", range.low);
	json_set_number(merged, "high", range.high);
	json_set_number(merged, "boots", boots);
	json_object_set_new(merged, "exact", json_boolean(count_is_exact(merged)));
	json_set_number(merged, "deferred", json_number_at(middle, "deferred"));
	json_object_set(merged, COUNT_EVENTS, json_at(middle, COUNT_EVENTS));
	json_object_set_new(merged, COUNT_FUNCTIONS, sorted);
	json_object_set(merged, COUNT_NOPS, json_at(middle, COUNT_NOPS));
	json_object_set(merged, "callers", json_at(middle, "callers"));
	json_object_set_new(merged, "ranges", ranges);
	json_set_text(merged, COUNT_PROGRAM, program);
	json_object_set_new(merged, COUNT_CALLS, merge_trees(counts, middle));
	for (const char *const *key = WORDS(COUNT_ADDRESSES, COUNT_LINES, COUNT_SITES); *key; key++)
		json_object_set(merged, *key, json_at(middle, *key));
	json_object_set_new(merged, COUNT_SHARED, shared_merge(shares, OF_BOOTS) ?: json_null());
	return merged;
}

static const struct range amounts = { 0, MOST_AMOUNT };

static void check_group(struct reader *reader, const json_t *count, const char *group)
{
	const json_t *ranges = read_typed(reader, count, "ranges", JSON_OBJECT);
	json_t *values = read_typed(reader, count, group, JSON_OBJECT), *value;
	json_t *own_ranges = read_typed(reader, ranges, group, JSON_OBJECT);
	const char *name;

	json_object_foreach(values, name, value)
		need_number(reader, value, name, amounts);
	json_object_foreach(own_ranges, name, value) {
		const double own = count_part(count, group, name).value;

		need_number(reader, json_array_get(value, 0), name, (struct range){ 0, own });
		need_number(reader, json_array_get(value, 1), name,
			    (struct range){ own, amounts.max });
	}
}

void count_check(struct reader *reader, const json_t *count)
{
	if (!count || reader->failed)
		return;

	const double value =
		need_number(reader, json_at(count, "instructions"), "instructions", amounts);

	read_number(reader, count, "low", (struct range){ 0, value });
	read_number(reader, count, "high", (struct range){ value, amounts.max });
	read_number(reader, count, "deferred", (struct range){ 0, value });
	read_count(reader, count, "boots");
	read_typed(reader, count, "callers", JSON_OBJECT);
	read_typed(reader, count, COUNT_PROGRAM, JSON_STRING);
	for (size_t i = 0; i < ARRAY_SIZE(groups); i++)
		check_group(reader, count, groups[i]);
	tree_check(reader, count);
	shared_check(reader, read_typed(reader, count, COUNT_SHARED, JSON_OBJECT));
	if (fabs(totals_sum(json_at(count, COUNT_FUNCTIONS)) - value) > 0.5)
		reader_fail(reader, "\"functions\" do not add up to \"instructions\"");
	reader_locate(reader, "its count");
}
