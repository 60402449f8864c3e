#include "analysis/reach.h"

#include "analysis/judging.h"
#include "result/code.h"
#include "result/patch.h"

bool sides_are_of_patches(const struct sides *sides)
{
	return sides->paired && json_text_at(sides->at[0].result->side, "commit");
}

const json_t *side_patch(const struct comparison *comparison, size_t side)
{
	const struct sides *sides = comparison->sides;

	return sides->paired && sides_baseline(sides, side) + 1 == side
		       ? comparison->results[side]->patch
		       : NULL;
}

static bool runs_symbol_of(const struct row *row, const json_t *entry)
{
	const json_t *symbols = json_at(entry, "symbols");

	for (size_t i = 0; row && i < json_array_size(symbols); i++)
		if (totals_at(json_at(row->count, COUNT_FUNCTIONS),
			      json_string_value(json_array_get(symbols, i)) ?: "") > 0)
			return true;
	return false;
}

bool change_meets_patch(const struct change *change)
{
	const json_t *entries = json_at(side_patch(change->comparison, change->side), "changes");

	for (size_t i = 0; i < json_array_size(entries); i++)
		if (runs_symbol_of(change->baseline, json_array_get(entries, i)) ||
		    runs_symbol_of(change->row, json_array_get(entries, i)))
			return true;
	return false;
}

static void strike_out(json_t *lines, unsigned int line)
{
	for (size_t i = json_array_size(lines); i--;)
		if (json_number_at_index(lines, i) == line)
			json_array_remove(lines, i);
}

static void visit_row(json_t *reach, const struct result *result, const struct row *row,
		      const char *unreached)
{
	struct spots spots = { 0 };
	json_t *entry;
	size_t index;

	json_array_foreach(reach, index, entry) {
		const char *file = json_text_at(entry, "file"),
			   *function = json_text_at(entry, "function");
		bool runs = false;

		if (!runs_symbol_of(row, entry))
			continue;
		if (!spots.at)
			spots = spots_of(result->code, row->count);
		for (size_t i = 0; i < spots.count; i++) {
			for (const struct place *at = spots.at[i].chain;
			     at < spots.at[i].chain + spots.at[i].length; at++) {
				runs |= text_is(at->function, function);
				if (text_is(at->file, file))
					strike_out(json_at(entry, unreached), at->line);
			}
		}
		if (runs)
			json_object_set_new(json_at(entry, "rows"), row->name, json_null());
	}
	spots_free(&spots);
}

static json_t *find_reach(const struct comparison *comparison, size_t side)
{
	const json_t *entries = json_at(side_patch(comparison, side), "changes");
	const struct result *before = comparison->results[side - 1],
			    *after = comparison->results[side];
	json_t *reach, *entry;
	size_t index;

	/*
	 * Without lines, every row would seem to miss it, and so would those that were never
	 * counted.
	 */
	if (!json_is_array(entries) || comparison->partial ||
	    notices_have(&before->notices, NOTICE_NO_LINES) ||
	    notices_have(&after->notices, NOTICE_NO_LINES))
		return NULL;
	reach = json_array();
	json_array_foreach(entries, index, entry) {
		const bool is_code = text_is(json_text_at(entry, "kind"), REACH_CODE);
		json_t *own = json_pack("{so}", "side", json_text(comparison->labels.at[side]));

		json_object_update(own, entry);
		json_object_set_new(own, "unreached_lines",
				    is_code ? json_deep_copy(json_at(entry, "lines"))
					    : json_array());
		json_object_set_new(own, "unreached_removed_lines",
				    is_code ? json_deep_copy(json_at(entry, "removed_lines"))
					    : json_array());
		json_object_set_new(own, "rows", json_object());
		json_array_append_new(reach, own);
	}
	for (size_t row = 0; row < comparison->nr_rows; row++) {
		visit_row(reach, after, comparison_at(comparison, row, side)->row,
			  "unreached_lines");
		visit_row(reach, before, comparison_at(comparison, row, side)->baseline,
			  "unreached_removed_lines");
	}
	json_array_foreach(reach, index, entry) {
		AUTO_WORDS rows = { 0 };

		totals_names(&rows, json_at(entry, "rows"));
		json_object_set_new(entry, "rows", json_words(&rows));
	}
	return reach;
}

void comparison_find_reach(struct comparison *comparison)
{
	comparison->reaches = json_pack("[n]");
	for (size_t side = 1; side < comparison->nr_sides; side++)
		json_array_append_new(comparison->reaches,
				      find_reach(comparison, side) ?: json_null());
}

json_t *reach_of_side(const struct comparison *comparison, size_t side)
{
	json_t *reach = json_array_get(comparison->reaches, side);

	return json_is_array(reach) ? reach : NULL;
}

enum reach reach_outcome(const json_t *reach)
{
	enum reach outcome = reach ? REACH_NOTHING_TO_RUN : REACH_UNKNOWN;

	for (size_t i = 0; i < json_array_size(reach); i++) {
		const json_t *entry = json_array_get(reach, i);
		const size_t changed = json_array_size(json_at(entry, "lines")) +
				       json_array_size(json_at(entry, "removed_lines"));
		const size_t unreached = json_array_size(json_at(entry, "unreached_lines")) +
					 json_array_size(json_at(entry, "unreached_removed_lines"));

		if (text_is(json_text_at(entry, "kind"), REACH_CODE) && unreached < changed)
			return REACH_RAN;
		if (!text_is(json_text_at(entry, "kind"), REACH_NO_CODE))
			outcome = REACH_NOTHING_RAN;
	}
	return outcome;
}

const char *reach_name(enum reach reach)
{
	static const char *const names[] = { NULL, "ran", "unreached", "no-code" };

	return names[reach];
}

json_t *cause_is_edited(const json_t *cause, const json_t *patch)
{
	const json_t *entries = json_at(patch, "changes");
	const char *name = json_text_at(cause, "function");

	for (size_t i = 0; i < json_array_size(entries); i++) {
		const json_t *entry = json_array_get(entries, i);

		if (text_is(json_text_at(entry, "function"), name) &&
		    (!json_text_at(cause, "file") ||
		     json_equal(json_at(entry, "file"), json_at(cause, "file"))))
			return json_true();
	}
	return patch ? json_false() : json_null();
}
