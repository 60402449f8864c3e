/* The causes of all rows of a side, each told once. */
#include "analysis/causes/causes.h"
#include "analysis/metrics/instructions.h"
#include "analysis/reach.h"

#include <math.h>
#include <string.h>

/* A cause is in nearly every row if it is in this share of those that could show it. */
#define NEARLY_ALL 0.75
#define FEWEST_FOR_ALL 10
/* Of the rows that either of two causes has, the share that both have if one follows the other. */
#define SAME_ROWS 0.5
/* With more, that is no longer one patch, and causes share their rows by coincidence. */
#define MOST_EDITED 5

struct order {
	const char *number, *text;
};

static int by_size(const void *a, const void *b, void *how)
{
	const json_t *left = *(json_t *const *)a, *right = *(json_t *const *)b;
	const struct order *order = how;
	const double larger = fabs(json_number_at(left, order->number)) -
			      fabs(json_number_at(right, order->number));

	return (larger < 0) - (larger > 0)
		       ?: strcmp(json_text_at(left, order->text), json_text_at(right, order->text));
}

void sort_by_size(json_t *list, const char *number, const char *text)
{
	const size_t count = json_array_size(list);
	AUTO_FREE json_t **all = xcalloc(count + 1, sizeof(json_t *));

	for (size_t i = 0; i < count; i++)
		all[i] = json_incref(json_array_get(list, i));
	qsort_r(all, count, sizeof(json_t *), by_size, &(struct order){ number, text });
	for (size_t i = 0; i < count; i++)
		json_array_set_new(list, i, all[i]);
}

char *cause_title(const json_t *cause)
{
	const char *function = json_text_at(cause, "function"), *file = json_text_at(cause, "file");

	if (!file)
		return xstrdup(function);
	return json_number_at(cause, "line") > 0
		       ? xasprintf("%s (%s:%.0f)", function, file, json_number_at(cause, "line"))
		       : xasprintf("%s (%s)", function, file);
}

static void callees_merge(json_t *callees, const json_t *more)
{
	static const char *const keys[] = { "change", "baseline_calls", "calls" };

	for (size_t i = 0; i < json_array_size(more); i++) {
		const json_t *callee = json_array_get(more, i);
		size_t at = 0;

		while (at < json_array_size(callees) &&
		       !json_equal(json_at(json_array_get(callees, at), "name"),
				   json_at(callee, "name")))
			at++;
		if (at == json_array_size(callees))
			json_array_append_new(callees,
					      json_pack("{sO}", "name", json_at(callee, "name")));
		for (size_t key = 0; key < ARRAY_SIZE(keys); key++)
			totals_add(json_array_get(callees, at), keys[key],
				   json_number_at(callee, keys[key]));
	}
	sort_by_size(callees, "change", "name");
}

/* Joins those of one row that are one inlined function. */
static json_t *join_in_row(const struct change *change, bool moved)
{
	json_t *joined = json_object();

	for (size_t i = 0; i < json_array_size(change->causes); i++) {
		json_t *cause = json_array_get(change->causes, i);
		const char *name = json_text_at(cause, "function");
		json_t *first = json_object_get(joined, name);

		if (json_true_at(cause, "moved") != moved)
			continue;
		if (first) {
			totals_add(first, "change", json_number_at(cause, "change"));
			totals_merge(json_at(first, "events"), json_at(cause, "events"));
			callees_merge(json_at(first, "callees"), json_at(cause, "callees"));
		} else {
			json_object_set_new(joined, name, first = json_deep_copy(cause));
			json_object_set_new(first, "within", json_object());
		}
		if (json_text_at(cause, "inlined_in"))
			json_object_set_new(json_at(first, "within"),
					    json_text_at(cause, "inlined_in"), json_null());
	}
	return joined;
}

/* Its figures are those of the row in which it is largest, or else first stalls the CPU. */
static void add_row(json_t *all, const struct change *change, const char *name, json_t *own)
{
	static const char *const keys[] = { "file", "line", "change", "events", "callees" };
	const double amount = json_number_at(own, "change");
	json_t *cause = json_object_get(all, name);

	if (!cause) {
		cause = json_pack("{so ss sn sn sn sn sn s{} sn s{} s{} sn sb sb s{}}", "side",
				  json_text(change->comparison->labels.at[change->side]),
				  "function", name, "file", "line", "edited", "change", "events",
				  "rows", "callees", "percent", "inlined_in", "follows",
				  "widespread", false, "resized", false, "partings");
		json_object_set_new(all, name, cause);
	}
	if (!(fabs(amount) <= fabs(json_number_at(cause, "change"))))
		for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
			json_object_set_new(cause, keys[i],
					    json_incref(json_at(own, keys[i])) ?: json_null());
	if (events_stall_more(json_at(own, "events")) &&
	    !events_stall_more(json_at(cause, "events")))
		json_object_set(cause, "events", json_at(own, "events"));
	json_set_number(json_at(cause, "rows"), change->title, amount);
	json_set_number(json_at(cause, "percent"), change->title, 100 * amount / change->before);
	json_object_set(json_at(cause, "partings"), change->title, json_at(own, "parting"));
	json_object_update(json_at(cause, "inlined_in"), json_at(own, "within"));
	if (json_true_at(own, "resized"))
		json_object_set_new(cause, "resized", json_true());
}

static double shared_rows(const json_t *a, const json_t *b)
{
	const json_t *others = json_at(b, "rows");
	double both = 0;
	const char *name;
	json_t *value;

	json_object_foreach(json_at(a, "rows"), name, value)
		both += json_object_get(others, name) != NULL;
	return both /
	       ((double)(json_object_size(json_at(a, "rows")) + json_object_size(others)) - both);
}

/* The patch says so if it is known, and otherwise the length of its code. */
static bool is_edited(const json_t *cause)
{
	return json_true_at(cause,
			    json_is_boolean(json_at(cause, "edited")) ? "edited" : "resized");
}

static bool parts_earlier(const json_t *cause, const json_t *other)
{
	const char *row;
	json_t *own;

	json_object_foreach(json_at(cause, "partings"), row, own) {
		const json_t *others = json_object_get(json_at(other, "partings"), row);

		if (json_is_number(own) && json_is_number(others))
			return json_number_value(own) < json_number_value(others);
	}
	return false;
}

/*
 * Code that nobody touched does other work if it is left other data, as a return to user space does
 * once a call has queued something for it. Such a cause has the rows of the edit and the length
 * that it had. The edit has another length, or else comes first. Of equals, the largest leads.
 */
static json_t *leader_of(json_t *sorted, json_t *cause, const json_t *followers)
{
	json_t *leader = cause;
	double best = SAME_ROWS;

	for (size_t i = json_array_size(sorted); !is_edited(cause) && i--;) {
		json_t *other = json_array_get(sorted, i);
		const bool may_lead =
			is_edited(other) ||
			(!json_object_get(followers, json_text_at(other, "function")) &&
			 parts_earlier(other, cause));
		const double share = may_lead ? shared_rows(cause, other) : 0;

		if (share >= best) {
			best = share;
			leader = other;
		}
	}
	return leader;
}

static json_t *with_followers(json_t *sorted)
{
	AUTO_JSON *families = json_object(), *followers = json_object();
	json_t *list = json_array(), *cause, *family;
	const char *name;
	size_t index;

	json_array_foreach(sorted, index, cause)
		if (leader_of(sorted, cause, NULL) != cause)
			json_object_set(followers, json_text_at(cause, "function"), cause);
	json_array_foreach(sorted, index, cause) {
		json_t *leader = leader_of(sorted, cause, followers);

		name = json_text_at(leader, "function");
		if (!json_object_get(families, name))
			json_object_set_new(families, name, json_pack("[O]", leader));
		if (leader == cause)
			continue;
		json_set_text(cause, "follows", name);
		json_array_append(json_object_get(families, name), cause);
	}
	json_object_foreach(families, name, family)
		json_array_extend(list, family);
	return list;
}

static size_t rows_with_work(const struct comparison *comparison, size_t side)
{
	size_t count = 0;

	for (size_t row = 0; row < comparison->nr_rows; row++)
		count += !comparison_at(comparison, row, side)->obstacle &&
			 comparison_at(comparison, row, side)->before > 0;
	return count;
}

json_t *causes_of_side(const struct change *const *changes, size_t count, size_t side, bool moved)
{
	AUTO_JSON *all = json_object(), *sorted = json_array();
	size_t nr_edited = 0;
	const char *name;
	json_t *cause;

	for (size_t i = 0; i < count; i++) {
		AUTO_JSON *own = changes[i]->side == side ? join_in_row(changes[i], moved) : NULL;

		json_object_foreach(own, name, cause)
			add_row(all, changes[i], name, cause);
	}

	const double nr_rows = count ? (double)rows_with_work(changes[0]->comparison, side) : 0;

	json_object_foreach(all, name, cause) {
		const double reached = (double)json_object_size(json_at(cause, "rows"));
		AUTO_WORDS within = { 0 };

		totals_names(&within, json_at(cause, "inlined_in"));
		json_object_set_new(cause, "inlined_in", json_words(&within));
		json_object_set_new(
			cause, "widespread",
			json_boolean(reached >= FEWEST_FOR_ALL && reached >= NEARLY_ALL * nr_rows));
		json_object_set_new(
			cause, "edited",
			cause_is_edited(cause, side_patch(changes[0]->comparison, side)));
		json_array_append(sorted, cause);
		nr_edited += is_edited(cause);
	}
	sort_by_size(sorted, "change", "function");

	json_t *list = nr_edited <= MOST_EDITED ? with_followers(sorted) : json_incref(sorted);

	json_object_foreach(all, name, cause)
		json_object_del(cause, "partings");
	return list;
}

json_t *causes_by_directory(const json_t *causes, const struct comparison *comparison, size_t side)
{
	AUTO_JSON *percents = json_object(), *counts = json_object();
	const double nr_rows = (double)rows_with_work(comparison, side);
	json_t *list = json_array();
	AUTO_WORDS names = { 0 };

	for (size_t i = 0; i < json_array_size(causes); i++) {
		const json_t *cause = json_array_get(causes, i);
		const char *file = json_text_at(cause, "file"),
			   *slash = file ? strrchr(file, '/') : NULL;
		AUTO_FREE char *directory =
			slash ? xstrndup(file, (size_t)(slash + 1 - file)) : NULL;

		if (!directory)
			continue;
		totals_add(percents, directory, totals_sum(json_at(cause, "percent")) / nr_rows);
		totals_add(counts, directory, 1);
	}
	totals_names(&names, percents);
	for (size_t i = 0; i < names.count; i++)
		json_array_append_new(
			list, json_pack("{so ss sO so}", "side",
					json_text(comparison->labels.at[side]), "directory",
					names.at[i], "causes", json_object_get(counts, names.at[i]),
					"percent", json_number(totals_at(percents, names.at[i]))));
	return list;
}
