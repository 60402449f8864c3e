/* What several turns, tasks or boots agree on in their shared lines. */
#include "result/shared.h"

#include "result/counts.h"

#include <math.h>

/* The items that stand for the same data: at most one from each observation. */
struct cluster {
	json_t *items;
	size_t nr_steady;
	size_t last; /* the observation that gave one, from 1 */
};

struct clusters {
	struct cluster *at;
	size_t count;
};

/* So many observations make something steady, and so many keep it at all. */
struct quorum {
	size_t steady, kept;
};

static void join(struct cluster *cluster, json_t *item, bool is_steady, size_t nth)
{
	/* The first describes them all, and so is a steady one if there is any. */
	json_array_insert(cluster->items,
			  is_steady && !cluster->nr_steady ? 0 : json_array_size(cluster->items),
			  item);
	cluster->nr_steady += is_steady;
	cluster->last = nth;
}

/* The best matches come first, so that a doubtful one does not take their place. */
static void add_observation(struct clusters *clusters, const json_t *shared, size_t nth)
{
	AUTO_FREE bool *placed = xcalloc(
		shared_nr_steady(shared) + json_array_size(json_at(shared, SHARED_SOMETIMES)) + 1,
		sizeof(*placed));
	const size_t nr_known = clusters->count;

	for (unsigned int least = ALL_WRITERS; least; least >>= 1) {
		for_each_shared(item, shared) {
			for (size_t i = 0; !placed[item.index] && i < nr_known; i++) {
				struct cluster *cluster = &clusters->at[i];

				placed[item.index] =
					cluster->last != nth &&
					shared_likeness(json_array_get(cluster->items, 0),
							item.at) >= least;
				if (placed[item.index])
					join(cluster, item.at,
					     item.index < shared_nr_steady(shared), nth);
			}
		}
	}
	for_each_shared(item, shared) {
		if (placed[item.index])
			continue;
		PUSH(clusters->at, clusters->count)->items = json_array();
		join(&clusters->at[clusters->count - 1], item.at,
		     item.index < shared_nr_steady(shared), nth);
	}
}

/* A new object: in how many of the items each name has that role. */
static json_t *votes_for(const json_t *items, const char *role)
{
	json_t *votes = json_object();

	for (size_t i = 0; i < json_array_size(items); i++) {
		const json_t *names = json_at(json_array_get(items, i), role);

		for (size_t j = 0; j < json_array_size(names); j++)
			totals_add(votes, json_string_value(json_array_get(names, j)), 1);
	}
	return votes;
}

static void elect(json_t *names, json_t *votes, size_t least, const json_t *but)
{
	const char *name;
	json_t *value;

	json_object_foreach(votes, name, value)
		if (json_number_value(value) >= (double)least && !names_have(but, name))
			names_add(names, name);
}

static void merge_roles(json_t *merged, const json_t *items, struct quorum quorum)
{
	AUTO_JSON *writers = votes_for(items, SHARED_WRITERS),
		  *readers = votes_for(items, SHARED_READERS),
		  *bystanders = votes_for(items, SHARED_BYSTANDERS),
		  *passers = votes_for(items, SHARED_PASSERS),
		  *neighbours = votes_for(items, SHARED_NEIGHBOURS);

	elect(json_at(merged, SHARED_WRITERS), writers, quorum.kept, NULL);
	if (!json_array_size(json_at(merged, SHARED_WRITERS)))
		elect(json_at(merged, SHARED_WRITERS), writers, 1, NULL);
	elect(json_at(merged, SHARED_READERS), readers, quorum.kept,
	      json_at(merged, SHARED_WRITERS));
	elect(json_at(merged, SHARED_NEIGHBOURS), neighbours, quorum.kept, NULL);
	elect(json_at(merged, SHARED_BYSTANDERS), bystanders, quorum.steady, NULL);
	totals_merge(passers, bystanders);
	elect(json_at(merged, SHARED_PASSERS), passers, quorum.kept,
	      json_at(merged, SHARED_BYSTANDERS));
}

static json_t *merge_items(const json_t *items, enum merging merging, struct quorum quorum)
{
	const size_t count = json_array_size(items);
	const json_t *first = json_array_get(items, 0);
	json_t *merged = shared_item(json_true_at(first, "static"));
	AUTO_FREE double *lines = xcalloc(count, sizeof(*lines)),
			 *lows = xcalloc(count, sizeof(*lows)),
			 *highs = xcalloc(count, sizeof(*highs));

	merge_roles(merged, items, quorum);
	for (size_t i = 0; i < count; i++) {
		const json_t *item = json_array_get(items, i);

		/* Where only some have a name, the others are the same data. */
		for (const char *const *key = WORDS("data", "symbol", "offset", "alignment"); *key;
		     key++)
			if (!json_at(merged, *key) && json_at(item, *key))
				json_object_set(merged, *key, json_at(item, *key));
		if (json_true_at(item, "true_sharing"))
			json_object_set_new(merged, "true_sharing", json_true());
		json_object_update_missing(json_at(merged, SHARED_PLACES),
					   json_at(item, SHARED_PLACES));
		lines[i] = totals_at(item, "lines");
		lows[i] = json_number_at_index(json_at(item, SHARED_BYTES), 0);
		highs[i] = json_number_at_index(json_at(item, SHARED_BYTES), 1);
	}

	const size_t rank = merging == OF_TURNS ? (count + 3) / 4 : 1;

	json_set_number(merged, "lines", ceil(median(lines, count)));
	json_object_set_new(merged, SHARED_BYTES,
			    json_pack("[oo]", json_number(ranked_estimate(lows, count, rank).low),
				      json_number(ranked_estimate(highs, count, rank).high)));
	return merged;
}

static void add_totals(json_t *merged, const json_t *all, enum merging merging)
{
	double lines = 0, boots = 0;

	for (size_t i = 0; i < shared_nr_steady(merged); i++)
		lines += totals_at(shared_item_at(merged, i), "lines");

	struct estimate range = { lines, lines, lines };

	for (size_t i = 0; merging == OF_BOOTS && i < json_array_size(all); i++) {
		const json_t *shared = json_array_get(all, i);

		range.low = fmin(range.low, json_number_at(shared, "low"));
		range.high = fmax(range.high, json_number_at(shared, "high"));
		boots += count_boots(shared);
	}
	json_set_number(merged, "lines", lines);
	json_set_number(merged, "low", range.low);
	json_set_number(merged, "high", range.high);
	json_set_number(merged, "boots", fmax(boots, 1));
	json_object_set(merged, "own_objects",
			json_at(json_array_get(all, 0), "own_objects") ?: json_null());
}

json_t *shared_merge(const json_t *all, enum merging merging)
{
	const size_t count = json_array_size(all);
	const struct quorum quorum = { merging == OF_TURNS   ? (3 * count + 3) / 4
				       : merging == OF_TASKS ? 1
							     : count,
				       merging == OF_TURNS ? count / 4 + 1 : 1 };
	struct clusters clusters = { 0 };

	if (!count)
		return NULL;

	json_t *merged = json_pack("{sn sn sn sn sn s[] s[]}", "lines", "low", "high", "boots",
				   "own_objects", SHARED_AT, SHARED_SOMETIMES);

	for (size_t i = 0; i < count; i++)
		add_observation(&clusters, json_array_get(all, i), i + 1);
	for (size_t i = 0; i < clusters.count; i++) {
		const struct cluster *cluster = &clusters.at[i];

		if (json_array_size(cluster->items) >= quorum.kept &&
		    !shared_item_at(merged, MOST_SHARED - 1))
			json_array_append_new(json_at(merged, cluster->nr_steady >= quorum.steady
								      ? SHARED_AT
								      : SHARED_SOMETIMES),
					      merge_items(cluster->items, merging, quorum));
		json_decref(cluster->items);
	}
	free(clusters.at);
	add_totals(merged, all, merging);
	return merged;
}
