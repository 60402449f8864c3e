/* The cache lines that a side shares between CPUs and its baseline does not, or the other way. */
#include "report/shared.h"
#include "report/comparison/comparison.h"

static const size_t most_data[] = {
	[ROOM_COMMIT] = 2, [ROOM_SCREEN] = 4, [ROOM_PAGE] = 20, [ROOM_FULL] = SIZE_MAX - 1
};
static const size_t most_names[] = {
	[ROOM_COMMIT] = 1, [ROOM_SCREEN] = 3, [ROOM_PAGE] = 8, [ROOM_FULL] = SIZE_MAX - 1
};

static const struct finding {
	const char *key, *words;
} findings[] = {
	{ "new", "newly shared between CPUs" },
	{ "joined", "its shared line has new bystanders" },
	{ "gone", "no longer shared between CPUs" },
	{ "left", "its shared line has lost bystanders" },
};

static json_t *map_of(const struct changes *others, size_t side, const char *key)
{
	json_t *map = json_object();

	for (size_t i = 0; i < others->count; i++) {
		const struct change *change = others->at[i];
		const json_t *items = change->side == side ? json_at(change->shared, key) : NULL;

		for (size_t j = 0; j < json_array_size(items); j++)
			shared_gather(map, json_array_get(items, j), change->name, change->tasks);
	}
	return map;
}

static size_t count_with(const struct changes *all, size_t side, enum verdict verdict)
{
	size_t count = 0;

	for (size_t i = 0; i < all->count; i++)
		count += all->at[i]->side == side && change_of_shared(all->at[i]) &&
			 all->at[i]->others->verdict == verdict;
	return count;
}

void add_shared_tally(struct blocks *blocks, const struct view *view, size_t side)
{
	const size_t more = count_with(&view->all, side, VERDICT_MORE),
		     fewer = count_with(&view->all, side, VERDICT_FEWER),
		     same = count_with(&view->all, side, VERDICT_SAME),
		     open = count_with(&view->all, side, VERDICT_INCONCLUSIVE);

	if (more || fewer || open)
		add_note(blocks,
			 "In shared cache lines: %zu more, %zu fewer, %zu same, %zu inconclusive.",
			 more, fewer, same, open);
	else if (same)
		add_note(blocks, "No cache line is newly shared between CPUs, in %zu row%s.", same,
			 same == 1 ? "" : "s");
}

static size_t add_finding(struct blocks *blocks, const struct view *view, size_t side,
			  const struct finding *finding, enum room room)
{
	AUTO_JSON *map = map_of(&view->others, side, finding->key);
	AUTO_WORDS titles = { 0 };

	shared_by_rows(&titles, map);
	for (size_t i = 0; i < titles.count && i < most_data[room]; i++) {
		struct block *item = add_block(blocks, BLOCK_ITEM, NULL, finding->words);

		item->text = xasprintf("%s:", titles.at[i]);
		shared_describe(&item->words, json_object_get(map, titles.at[i]), most_names[room]);
	}
	if (titles.count > most_data[room])
		add_note(blocks, "and %zu more like that", titles.count - most_data[room]);
	if (shared_hint(map) && room != ROOM_COMMIT)
		add_note(blocks, "%s", shared_hint(map));
	return titles.count;
}

size_t add_shared(struct blocks *blocks, const struct view *view, size_t side, enum room room)
{
	struct words placed = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(findings); i++)
		count += add_finding(blocks, view, side, &findings[i], room);
	if (count_with(&view->shown, side, VERDICT_MORE))
		add_note(blocks,
			 "Those rows can no longer scale freely; counts cannot say how badly.");
	for (size_t i = 0; room != ROOM_COMMIT && i < view->others.count; i++)
		if (view->others.at[i]->side == side)
			shared_titles(&placed, view->others.at[i]->shared, "placed");

	AUTO_FREE char *list = words_take_some(&placed, most_names[room]);

	if (*list)
		add_note(blocks,
			 "The rebuild has put other data on the shared line of %s. That is "
			 "placement, and gives no verdict.",
			 list);
	return count + !!*list;
}
