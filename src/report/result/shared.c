/* The data that the tasks of one result's rows share: a map of what does not scale. */
#include "report/shared.h"
#include "report/result/sections.h"

#define MOST_DATA 12
#define MOST_NAMES 3

static void fill(struct table *table, const struct listing *listing, bool own_objects)
{
	AUTO_JSON *map = shared_map(listing->rows, listing->count, own_objects);
	const bool whole = listing->full || listing->count == 1;
	AUTO_WORDS titles = { 0 };

	shared_by_rows(&titles, map);
	table_column(table,
		     own_objects ? "shared, though each task has its own objects"
				 : "shared by tasks that may have objects in common",
		     NULL, 0);
	table_column(table, "rows", NULL, COLUMN_RIGHT);
	for (size_t i = 0; i < titles.count && (whole || i < MOST_DATA); i++) {
		const json_t *entry = json_object_get(map, titles.at[i]);

		shared_describe(&table_row(table)->details, entry,
				whole ? SIZE_MAX - 1 : MOST_NAMES);
		table_text(table, titles.at[i]);
		table_size(table, json_object_size(json_at(entry, "rows")));
	}
	if (table->nr_rows < titles.count) {
		table_row(table);
		table_cell(table, "%zu more with --full", titles.count - MOST_DATA);
	}
}

static void of_own_objects(struct table *table, const struct listing *listing)
{
	fill(table, listing, true);
}

static void of_other_objects(struct table *table, const struct listing *listing)
{
	if (listing->full || listing->count <= FEW_ROWS)
		fill(table, listing, false);
}

static void write_notes(struct words *notes, const struct listing *listing)
{
	size_t own = 0, sharing = 0;
	bool any = false;

	for (size_t i = 0; i < listing->count; i++) {
		const json_t *shared = json_at(listing->rows[i]->count, COUNT_SHARED);
		AUTO_JSON *map = shared_map(&listing->rows[i], 1, true);

		any |= shared != NULL;
		own += json_true_at(shared, "own_objects");
		sharing += json_object_size(map) > 0;
	}
	if (any)
		words_add(notes, "A shared line is one that either task writes and the other then "
				 "touches. It keeps "
				 "an operation from scaling freely, but says nothing of how much; "
				 "'syscost run --copies 1,all' measures that.");
	if (own > 1)
		words_add(notes,
			  "Of %zu rows whose tasks have objects of their own, %zu share%s a line.",
			  own, sharing, sharing == 1 ? "s" : "");
	for (int kind = 0; kind < 2; kind++) {
		AUTO_JSON *map = shared_map(listing->rows, listing->count, kind);

		if (shared_hint(map))
			words_add_once(notes, shared_hint(map));
	}
}

const struct section own_shared_section = { .table = of_own_objects };
const struct section other_shared_section = { .notes = write_notes, .table = of_other_objects };
