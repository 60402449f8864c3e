/* Which rows run a patch, and what of it none does. */
#include "analysis/reach.h"
#include "report/comparison/comparison.h"
#include "result/patch.h"

#define MOST_RANGES 6
#define MOST_ROWS 3

static const size_t most_entries[] = {
	[ROOM_COMMIT] = 1, [ROOM_SCREEN] = 6, [ROOM_PAGE] = 20, [ROOM_FULL] = SIZE_MAX
};

/* A new string: "12-14, 20". */
static char *ranges_of(const json_t *lines)
{
	struct words ranges = { 0 };

	for (size_t i = 0, end; i < json_array_size(lines); i = end + 1) {
		for (end = i;
		     json_number_at_index(lines, end + 1) == json_number_at_index(lines, end) + 1;)
			end++;
		words_add(&ranges, end > i ? "%.0f-%.0f" : "%.0f", json_number_at_index(lines, i),
			  json_number_at_index(lines, end));
	}
	return words_take_some(&ranges, MOST_RANGES);
}

/* A new string: "fs/inode.c:12-14", or its old lines if it has only lost some. */
static char *place_of(const json_t *entry, const char *new_key, const char *old_key)
{
	const bool is_new = json_array_size(json_at(entry, new_key));
	AUTO_FREE char *ranges = ranges_of(json_at(entry, is_new ? new_key : old_key));

	return xasprintf(is_new ? "%s:%s" : "%s:%s before the change",
			 json_text_at(entry, "file") ?: "", ranges);
}

static bool has_unreached(const json_t *entry)
{
	return json_array_size(json_at(entry, "unreached_lines")) ||
	       json_array_size(json_at(entry, "unreached_removed_lines"));
}

static void describe_function(struct words *reached, struct words *missed, const json_t *entry)
{
	const char *function = json_text_at(entry, "function") ?: "";
	AUTO_FREE char *place = place_of(entry, "unreached_lines", "unreached_removed_lines");
	struct words rows = { 0 };

	json_argv_at(entry, "rows", &rows);

	const bool is_run = rows.count;
	AUTO_FREE char *list = words_take_some(&rows, MOST_ROWS);

	if (is_run)
		words_add(reached, "%s is run by %s.", function, list);
	if (has_unreached(entry))
		words_add(missed,
			  is_run ? "No row takes the path to %s (%s)." : "No row runs %s (%s).",
			  place, function);
}

static void add_some(struct blocks *blocks, const struct words *sentences, size_t most)
{
	for (size_t i = 0; i < sentences->count && i < most; i++)
		add_note(blocks, "%s", sentences->at[i]);
	if (sentences->count > most)
		add_note(blocks, "and %zu more like that", sentences->count - most);
}

void add_reach(struct blocks *blocks, const json_t *reach, bool rows_moved, enum room room)
{
	AUTO_WORDS reached = { 0 }, missed = { 0 }, without_code = { 0 };
	const enum reach outcome = reach_outcome(reach);

	for (size_t i = 0; i < json_array_size(reach); i++) {
		const json_t *entry = json_array_get(reach, i);
		const char *kind = json_text_at(entry, "kind");
		AUTO_FREE char *place = place_of(entry, "lines", "removed_lines");

		if (text_is(kind, REACH_CODE))
			describe_function(&reached, &missed, entry);
		else if (text_is(kind, REACH_NOT_BUILT))
			words_add(&missed, "%s is not built: it takes %s.", place,
				  json_text_at(entry, "needs") ?: "");
		else if (outcome == REACH_NOTHING_TO_RUN || room == ROOM_FULL)
			words_add(&without_code,
				  "%s holds no code: it is data, layout, a macro or a comment.",
				  place);
	}
	if (outcome == REACH_NOTHING_RAN)
		add_note(blocks, rows_moved ? "No row runs this change itself. It may have run "
					      "before them, as at boot."
					    : "Nothing ran this change, so the counts say nothing "
					      "about its cost.");
	if (outcome == REACH_NOTHING_TO_RUN && !without_code.count)
		add_note(blocks, "This changes no file of kernel code.");
	if (room != ROOM_COMMIT)
		add_some(blocks, &reached, most_entries[room]);
	add_some(blocks, &missed, most_entries[room]);
	add_some(blocks, &without_code, most_entries[room]);
}
