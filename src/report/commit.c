#include "report/commit.h"

#include "report/comparison.h"
#include "report/facts.h"
#include "report/head.h"
#include "report/parts.h"
#include "report/shell.h"
#include "report/summary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void print_method(FILE *out, const struct comparison *whole)
{
	struct words notes = { 0 };

	if (whole->metric == count_metric)
		words_add(&notes, "Kernel instructions of one operation, counted under QEMU. "
				  "They are not time.");
	else
		words_add(&notes, "Time per operation.");
	note_method(&notes, whole);
	note_threads(&notes, whole->results[0]);

	char *text = words_take(&notes, " ");

	note_print(out, FORMAT_TABLE, "%s", text);
	free(text);
	for (size_t i = 0; i < whole->notices.count; i++)
		note_print(out, FORMAT_TABLE, "Warning: %s.", whole->notices.at[i].text);
	fputc('\n', out);
}

static void print_machine(FILE *out, const struct result *baseline)
{
	struct words parts = { 0 };

	for (enum caption_line line = CAPTION_MACHINE; line < CAPTION_SETTING; line++) {
		char *text = head_caption(baseline, line);

		if (*text)
			words_add(&parts, "%s", text);
		free(text);
	}

	char *text = words_take(&parts, "; ");

	text_print_hanging(out, "Machine: ", text);
	free(text);
}

/* An index of the sides that have each parameter. */
static json_t *index_parameters(const json_t *lines)
{
	json_t *index = json_object();

	for (size_t side = 0; side < json_array_size(lines); side++) {
		char *number = xasprintf("%zu", side);
		struct words words = { 0 };

		words_split(&words, json_string_value(json_array_get(lines, side)), " ");
		for (size_t i = 0; i < words.count; i++)
			index_add(index, words.at[i], number);
		words_free(&words);
		free(number);
	}
	return index;
}

/* A new string without the parameters that all sides have; all of them if index is NULL. */
static char *own_parameters(const char *line, const json_t *index, size_t nr_sides)
{
	struct words all = { 0 }, own = { 0 };

	words_split(&all, line, " ");
	for (size_t i = 0; i < all.count; i++)
		if (json_object_size(json_object_get(index, all.at[i])) < nr_sides)
			words_add(&own, "%s", all.at[i]);
	words_free(&all);
	return words_take(&own, " ");
}

/* A new string: "KPTI: off -> on". */
static char *difference_text(const json_t *difference)
{
	const char *name = json_text_at(difference, "name");
	const json_t *values = json_at(difference, "values");
	json_t *index = text_is(name, "boot parameters") || text_is(name, "--append")
				? index_parameters(values)
				: NULL;
	struct words shown = { 0 };

	for (size_t side = 0; side < json_array_size(values); side++) {
		char *own = own_parameters(json_string_value(json_array_get(values, side)), index,
					   json_array_size(values));

		words_add(&shown, "%s", *own ? own : "none");
		free(own);
	}

	char *list = words_take(&shown, shown.count > 2 ? " | " : " -> ");
	char *text = xasprintf("%s: %s", name, list);

	json_decref(index);
	free(list);
	return text;
}

static void print_differences(FILE *out, const struct comparison *comparison)
{
	json_t *differences = differences_json(comparison->results, comparison->nr_sides);

	for (size_t i = 0; i < json_array_size(differences); i++) {
		char *text = difference_text(json_array_get(differences, i));

		text_print_hanging(out, i ? "         " : "Differs: ", text);
		free(text);
	}
	if (!json_array_size(differences))
		fputs("Differs: nothing that the results record\n", out);
	json_decref(differences);
}

/* A file is anybody's text: it may name no other program, and its words are quoted anew. */
static bool split_command(struct words *words, const struct result *result)
{
	const char *command = result->local_command ?: result->command;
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

static void print_command(FILE *out, const struct comparison *comparison, size_t side, bool shared)
{
	const struct document *paired = comparison->sides->paired;
	struct words words = { 0 };

	if (!split_command(&words, comparison->results[side])) {
		say_warning("%s does not record its command, so there is none to repeat it",
			    paired ? "the file" : comparison->labels.at[side]);
		words_free(&words);
		return;
	}
	if (paired && fabs(comparison->threshold - paired->threshold) > 0) {
		words_add(&words, "--threshold");
		words_add(&words, "%g", 100 * comparison->threshold);
	}
	fputc('\n', out);
	if (!shared)
		note_print(out, FORMAT_TABLE, "To repeat %s:", comparison->labels.at[side]);
	else
		fputs(paired ? "To repeat:\n" : "To repeat each side:\n", out);
	command_print(out, &words, FORMAT_TABLE);
	words_free(&words);
}

static void print_commands(FILE *out, const struct comparison *comparison)
{
	bool shared = true;

	for (size_t side = 1; !comparison->sides->paired && side < comparison->nr_sides; side++)
		shared &= is_repeated(comparison, side);
	for (size_t side = 0; side < (shared ? 1 : comparison->nr_sides); side++)
		print_command(out, comparison, side, shared);
}

/* git takes these for a comment or the start of the patch, and a mailbox for the next mail. */
static bool needs_indent(const char *line)
{
	static const char *const starts[] = { "#", "---", "diff -", "Index: ", "From " };

	for (size_t i = 0; i < ARRAY_SIZE(starts); i++)
		if (text_starts(line, starts[i]))
			return true;
	return false;
}

void report_commit(FILE *out, const struct comparison *comparison)
{
	char *text;
	size_t length;
	FILE *draft = xmemstream(&text, &length);

	print_banners(draft, comparison->partial, comparison->emulated, FORMAT_TABLE);
	summary_print(draft, comparison, SIZE_MAX, FORMAT_TABLE);
	print_method(draft, comparison->whole ?: comparison);
	print_machine(draft, comparison->results[0]);
	print_differences(draft, comparison);
	print_commands(draft, comparison);
	fclose(draft);
	for (char *rest = text, *line; (line = strsep(&rest, "\n")) && rest;)
		if (needs_indent(line))
			text_print_hanging(out, " ", line);
		else
			fprintf(out, "%s\n", line);
	free(text);
}
