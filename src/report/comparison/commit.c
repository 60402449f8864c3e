/* The few lines that go under a patch. */
#include "report/comparison/comparison.h"
#include "report/head.h"
#include "report/layout.h"
#include "util/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_DIFFERENCES 4

static void add_method(struct blocks *blocks, const struct view *view)
{
	const struct comparison *comparison = view->comparison;
	struct words notes = { 0 };

	words_add(&notes, "%s", layout_of(view->metric)->method);
	note_method(&notes, comparison, &view->all);
	note_threads(&notes, comparison->results[0]);
	add_block(blocks, BLOCK_NOTE, NULL, NULL)->text = words_take(&notes, " ");
	for (size_t i = 0; i < comparison->notices.count; i++)
		add_note(blocks, "Warning: %s.", comparison->notices.at[i].text);
	if (layout_of(view->metric)->needs_tables)
		add_gap(blocks);
}

static void add_machine(struct blocks *blocks, const struct result *baseline)
{
	struct words parts = { 0 };

	for (enum caption_line line = CAPTION_MACHINE; line < CAPTION_SETTING; line++) {
		AUTO_FREE char *text = head_caption(baseline, line);

		if (*text)
			words_add(&parts, "%s", text);
	}
	add_block(blocks, BLOCK_ENTRY, "Machine: ", NULL)->tail = words_take(&parts, "; ");
}

/* An index of the sides that have each parameter. */
static json_t *index_parameters(const json_t *lines)
{
	json_t *index = json_object();

	for (size_t side = 0; side < json_array_size(lines); side++) {
		AUTO_FREE char *number = xasprintf("%zu", side);
		AUTO_WORDS words = { 0 };

		words_split(&words, json_string_value(json_array_get(lines, side)), " ");
		for (size_t i = 0; i < words.count; i++)
			index_add(index, words.at[i], number);
	}
	return index;
}

/* A new string without the parameters that all sides have; all of them if index is NULL. */
static char *own_parameters(const char *line, const json_t *index, size_t nr_sides)
{
	AUTO_WORDS all = { 0 }, own = { 0 };

	words_split(&all, line, " ");
	for (size_t i = 0; i < all.count; i++)
		if (json_object_size(json_object_get(index, all.at[i])) < nr_sides)
			words_add(&own, "%s", all.at[i]);
	return words_take(&own, " ");
}

/* A new string: "KPTI: off -> on". */
static char *difference_text(const json_t *difference)
{
	const char *name = json_text_at(difference, "name");
	const json_t *values = json_at(difference, "values");
	AUTO_JSON *index = text_is(name, "boot parameters") || text_is(name, "--append")
				   ? index_parameters(values)
				   : NULL;
	struct words shown = { 0 };

	for (size_t side = 0; side < json_array_size(values); side++) {
		AUTO_FREE char *own =
			own_parameters(json_string_value(json_array_get(values, side)), index,
				       json_array_size(values));

		words_add(&shown, "%s", *own ? own : "none");
	}

	AUTO_FREE char *list = words_take(&shown, shown.count > 2 ? " | " : " -> ");

	return xasprintf("%s: %s", name, list);
}

/*
 * In brief, it leaves out that a patched kernel is another build, and when that was made. Of many
 * sides or differences it then gives only the names.
 */
void add_setting(struct blocks *blocks, const struct comparison *comparison, bool in_brief)
{
	AUTO_JSON *differences = differences_json(comparison->results, comparison->nr_sides);
	AUTO_WORDS names = { 0 }, texts = { 0 };

	add_machine(blocks, comparison->results[0]);
	for (size_t i = 0; i < json_array_size(differences); i++) {
		const char *name = json_text_at(json_array_get(differences, i), "name");

		if (in_brief && (text_starts(name, "kernel build") || text_is(name, "--kernel")))
			continue;
		words_add(&names, "%s", name);
		words_give(&texts, difference_text(json_array_get(differences, i)));
	}
	if (in_brief && names.count &&
	    (comparison->nr_sides > 2 || names.count > MOST_DIFFERENCES)) {
		words_free(&texts);
		words_give(&texts, words_join(&names, ", "));
	}
	for (size_t i = 0; i < texts.count; i++)
		add_block(blocks, BLOCK_ENTRY, i ? "         " : "Differs: ", texts.at[i]);
	if (!json_array_size(differences))
		add_note(blocks, "Differs: nothing that the results record");
}

/* A file is anybody's text: it may name no other program, and its words are quoted anew. */
static bool split_command(struct words *words, const char *command)
{
	struct error ignored;

	return text_starts(command, "syscost ") && !words_split_shell(words, command, &ignored);
}

/* The sides of an `ab` share theirs, and so may results from before and after a reboot. */
static bool is_repeated(const struct comparison *comparison, size_t side)
{
	for (size_t i = 0; i < side; i++)
		if (text_is(comparison->results[i]->command, comparison->results[side]->command))
			return true;
	return false;
}

static void add_command(struct blocks *blocks, const struct view *view, size_t side, bool shared)
{
	const struct comparison *comparison = view->comparison;
	const struct document *paired = view->sides->paired;
	AUTO_WORDS words = { 0 };

	if (!split_command(&words, view->command ?: comparison->results[side]->command)) {
		say_warning("%s does not record its command, so there is none to repeat it",
			    paired ? "the file" : comparison->labels.at[side]);
		return;
	}
	if (paired && fabs(comparison->threshold - paired->threshold) > 0) {
		words_add(&words, "--threshold");
		words_add(&words, "%g", 100 * comparison->threshold);
	}
	if (layout_of(view->metric)->needs_tables)
		add_gap(blocks);
	if (!shared)
		add_note(blocks, "To repeat %s:", comparison->labels.at[side]);
	else
		add_note(blocks, paired ? "To repeat:" : "To repeat each side:");
	words_append(&add_block(blocks, BLOCK_COMMAND, NULL, NULL)->words, &words);
}

void add_commit_lines(struct blocks *blocks, const struct view *view)
{
	const struct comparison *comparison = view->comparison;
	bool shared = true;

	add_banners(blocks, comparison->partial, comparison->emulated);
	layout_of(view->metric)->add_answer(blocks, view, ROOM_COMMIT);
	add_method(blocks, view);
	add_setting(blocks, comparison, !layout_of(view->metric)->needs_tables);
	for (size_t side = 1; !view->sides->paired && side < comparison->nr_sides; side++)
		shared &= is_repeated(comparison, side);
	for (size_t side = 0; side < (shared ? 1 : comparison->nr_sides); side++)
		add_command(blocks, view, side, shared);
}
