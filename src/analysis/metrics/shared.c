#include "analysis/metrics/shared.h"

#include "analysis/metrics/instructions.h"
#include "result/counts.h"

#include <math.h>

#define MOST_NAMED 3

/* The item that is most like this one, or NULL. Of two, the one that is always there. */
static const json_t *find_like(const json_t *shared, const json_t *wanted, bool *is_steady)
{
	const json_t *best = NULL;

	for_each_shared(item, shared) {
		if (shared_likeness(item.at, wanted) > (best ? shared_likeness(best, wanted) : 0)) {
			best = item.at;
			*is_steady = item.index < shared_nr_steady(shared);
		}
	}
	return best;
}

static void add_title(json_t *difference, const char *key, const json_t *item)
{
	AUTO_FREE char *title = shared_title(item);

	names_add(json_at(difference, key), title);
}

/* Two variables that are on one line only because the linker put them there. */
static bool is_placement(const json_t *item)
{
	return json_true_at(item, "static") && !json_true_at(item, "true_sharing") &&
	       !json_array_size(json_at(item, SHARED_BYSTANDERS));
}

static bool touches_like(const json_t *shared, const json_t *like, const char *function)
{
	const char *const *roles =
		WORDS(SHARED_WRITERS, SHARED_READERS, SHARED_BYSTANDERS, SHARED_PASSERS);

	for_each_shared(item, shared)
		for (size_t i = 0; shared_likeness(item.at, like) && roles[i]; i++)
			if (names_have(json_at(item.at, roles[i]), function))
				return true;
	return false;
}

/* A function that was only renamed or inlined brings no further bytes with it. */
static void compare_bystanders(json_t *difference, const char *key, json_t *item,
			       const json_t *like, const json_t *other_side)
{
	const json_t *names = json_at(item, SHARED_BYSTANDERS);
	AUTO_JSON *own = json_array(), *copy = json_copy(item);

	for (size_t i = 0; i < json_array_size(names); i++)
		if (!touches_like(other_side, item, json_string_value(json_array_get(names, i))))
			json_array_append(own, json_array_get(names, i));
	if (!json_equal(json_at(item, SHARED_NEIGHBOURS), json_at(like, SHARED_NEIGHBOURS)))
		add_title(difference, "placed", item);
	if (!json_array_size(own) || json_number_at_index(json_at(item, SHARED_BYTES), 0) <=
					     json_number_at_index(json_at(like, SHARED_BYTES), 1))
		return;
	json_object_set(copy, SHARED_BYSTANDERS, own);
	if (json_at(item, "symbol") &&
	    !json_equal(json_at(item, "alignment"), json_at(like, "alignment")))
		add_title(difference, "placed", item);
	else
		json_array_append(json_at(difference, key), copy);
}

static bool has_writers_of(const json_t *shared, const json_t *wanted)
{
	for_each_shared(item, shared)
		if (shared_likeness(item.at, wanted) & ALL_WRITERS)
			return true;
	return false;
}

/*
 * Of data that the other CPU only reads, just the first writer is known. The other side has such an
 * item, whose writer here may still write other lines, and so does not seem to have gone.
 */
static bool has_other_first_writer(const json_t *item, const json_t *shared,
				   const json_t *other_side)
{
	const json_t *readers = json_at(item, SHARED_READERS);

	if (json_at(item, "symbol") || !json_array_size(readers))
		return false;
	for_each_shared(other, other_side)
		if (!json_at(other.at, "symbol") &&
		    json_equal(json_at(other.at, SHARED_READERS), readers) &&
		    !has_writers_of(shared, other.at))
			return true;
	return false;
}

static void find_own(json_t *difference, const char *key, const char *of_bystanders,
		     const json_t *shared, const json_t *other_side)
{
	for (size_t i = 0; i < shared_nr_steady(shared); i++) {
		json_t *item = shared_item_at(shared, i);
		bool is_steady = false;
		const json_t *like = find_like(other_side, item, &is_steady);

		if (like && is_steady)
			compare_bystanders(difference, of_bystanders, item, like, other_side);
		else if (is_placement(item))
			add_title(difference, "placed", item);
		else if (like)
			add_title(difference, "doubtful", item);
		else if (has_other_first_writer(item, shared, other_side))
			add_title(difference, "renamed", item);
		else
			json_array_append(json_at(difference, key), item);
	}
}

/* A variable goes by its name, and other data by its writers. A patch may rename either. */
static bool may_be_renamed(const json_t *item, const json_t *other)
{
	if (json_true_at(item, "static") != json_true_at(other, "static"))
		return false;
	return !json_at(item, "symbol") || !json_at(other, "symbol") ||
	       json_equal(json_at(item, SHARED_WRITERS), json_at(other, SHARED_WRITERS));
}

static void cancel_renames(json_t *difference)
{
	json_t *new = json_at(difference, "new"), *gone = json_at(difference, "gone");

	for (size_t i = json_array_size(new); i--;) {
		for (size_t j = json_array_size(gone); j--;) {
			if (!may_be_renamed(json_array_get(new, i), json_array_get(gone, j)))
				continue;
			add_title(difference, "renamed", json_array_get(new, i));
			add_title(difference, "renamed", json_array_get(gone, j));
			json_array_remove(new, i);
			json_array_remove(gone, j);
			break;
		}
	}
}

json_t *shared_difference(const json_t *before, const json_t *after)
{
	json_t *difference = json_pack("{s[] s[] s[] s[] s[] s[] s[]}", "new", "gone", "joined",
				       "left", "placed", "doubtful", "renamed");

	find_own(difference, "new", "joined", after, before);
	find_own(difference, "gone", "left", before, after);
	cancel_renames(difference);
	return difference;
}

static bool has(const json_t *difference, const char *key)
{
	return json_array_size(json_at(difference, key));
}

/* One line can cost more than any number of others, so nothing makes up for it. */
enum verdict shared_verdict(const json_t *difference)
{
	if (has(difference, "new") || has(difference, "joined"))
		return VERDICT_MORE;
	if (has(difference, "gone") || has(difference, "left"))
		return VERDICT_FEWER;
	return has(difference, "doubtful") || has(difference, "renamed") ? VERDICT_INCONCLUSIVE
									 : VERDICT_SAME;
}

void shared_titles(struct words *titles, const json_t *difference, const char *key)
{
	const json_t *items = json_at(difference, key);

	for (size_t i = 0; i < json_array_size(items); i++) {
		const json_t *item = json_array_get(items, i);
		AUTO_FREE char *title = xstrdup(json_string_value(item)) ?: shared_title(item);

		words_add_once(titles, title);
	}
}

static char *summary_of(const json_t *difference, const char *const *keys)
{
	struct words phrases = { 0 };

	for (; *keys; keys += 2) {
		struct words titles = { 0 };

		shared_titles(&titles, difference, keys[0]);

		AUTO_FREE char *list = words_take_some(&titles, MOST_NAMED);

		if (*list)
			words_add(&phrases, "%s %s", keys[1], list);
	}
	return words_take(&phrases, "; ");
}

char *shared_summary(const json_t *difference)
{
	return summary_of(difference, WORDS("new", "new:", "joined", "new bystanders at", "gone",
					    "gone:", "left", "fewer bystanders at"));
}

static const json_t *shared_of(const struct row *row)
{
	return json_at(row->count, COUNT_SHARED);
}

static void judge(struct change *change, size_t nr_changes)
{
	const size_t needed = boots_needed(nr_changes);
	AUTO_JSON *difference =
		shared_difference(shared_of(change->baseline), shared_of(change->row));

	change->samples = (size_t)fmin(count_boots(shared_of(change->baseline)),
				       count_boots(shared_of(change->row)));
	change->verdict = change->obstacle ? VERDICT_INCONCLUSIVE : shared_verdict(difference);
	if (change->obstacle)
		return;
	/* What seems renamed may be a new line, and one that was there by chance. */
	if (change->samples < needed &&
	    (has(difference, "renamed") ||
	     (change_is_settled(change) && change->verdict != VERDICT_SAME))) {
		change->suspect = change->verdict == VERDICT_MORE;
		change->verdict = VERDICT_INCONCLUSIVE;
		want_samples(change, needed);
		return;
	}
	if (change->verdict == VERDICT_INCONCLUSIVE)
		change->reason =
			summary_of(difference, WORDS("renamed", "perhaps only renamed:", "doubtful",
						     "not in every boot:"));
	change->shared = json_incref(difference);
	if (change_is_settled(change))
		change->difference.value = change->after - change->before;
}

const struct change *change_of_shared(const struct change *change)
{
	return change->nr_others && change->others->metric->kind == METRIC_SHARED_LINES
		       ? change->others
		       : NULL;
}

static struct figures change_in_lines(const struct change *change)
{
	return (struct figures){ .value = signed_text(change->difference.value) };
}

static char *grounds(const struct change *change)
{
	return shared_summary(change->shared);
}

static void details(struct words *lines, const struct change *change, const char *side_title)
{
	AUTO_FREE char *summary = grounds(change),
		       *placed = summary_of(change->shared,
					    WORDS("placed", "by the placement of data only:"));

	(void)side_title;
	for (const char *const *line = WORDS(summary, placed, change->reason); *line; line++)
		if (**line)
			words_add(lines, "%s", *line);
}

const struct rules shared_rules = {
	.worse = VERDICT_MORE,
	.better = VERDICT_FEWER,
	.has_ranges = true,
	.beside = METRIC_COUNT,
	.judge = judge,
	.noun = "row",
	.is_worse = "shares more between CPUs",
	.are_worse = "share more between CPUs",
	.grounds = grounds,
	.text = whole_text,
	.change = change_in_lines,
	.details = details,
};

void shared_gather(json_t *map, json_t *item, const char *name, struct tasks tasks)
{
	AUTO_FREE char *title = shared_title(item), *row = row_title(name, tasks);

	if (!json_object_get(map, title))
		json_object_set_new(map, title,
				    json_pack("{so s{}}", "item", json_deep_copy(item), "rows"));
	else if (json_at(item, "data"))
		shared_absorb(json_at(json_object_get(map, title), "item"), item);
	json_object_set_new(json_at(json_object_get(map, title), "rows"), row, json_null());
}

void shared_by_rows(struct words *titles, json_t *map)
{
	AUTO_JSON *sizes = json_object();
	const char *title;
	json_t *entry;

	json_object_foreach(map, title, entry)
		json_set_number(sizes, title, (double)json_object_size(json_at(entry, "rows")));
	totals_names(titles, sizes);
}

json_t *shared_map(const struct row *const *rows, size_t count, bool own_objects)
{
	json_t *map = json_object();

	for (size_t i = 0; i < count; i++) {
		const json_t *shared = shared_of(rows[i]);

		for (size_t j = 0; json_true_at(shared, "own_objects") == own_objects &&
				   j < shared_nr_steady(shared);
		     j++)
			if (!is_placement(shared_item_at(shared, j)))
				shared_gather(map, shared_item_at(shared, j), rows[i]->name,
					      rows[i]->tasks);
	}
	return map;
}
