/* The command that would time what a count has found. */
#include "analysis/metrics/instructions.h"
#include "analysis/metrics/shared.h"
#include "report/comparison/comparison.h"
#include "report/report.h"
#include "result/conditions.h"
#include "result/counts.h"

#include <stdlib.h>
#include <string.h>

#define MOST_ROWS 6

/* A value that all sides share is left out if it is the usual one, or if that is NULL. */
static const struct side_option {
	const char *name, *key; /* in a result's "side" */
	const char *absent, *usual;
	const char *files; /* words that hold this have lost their directories */
} side_options[] = {
	{ "kernel", "kernel", "bzImage", "", "" },
	{ "append", "append", "", "", NULL },
	{ "with", "with", "none", "none", NULL },
	{ "qemu-cpu", "qemu_cpu", "", NULL, NULL },
	{ "memory", "memory_mib", "", DEFAULT_MEMORY, NULL },
	{ "qemu-args", "qemu_args", "", "", NULL },
	{ "modules", "modules", "", "", ".ko" },
	{ "setup", "setup", "", "", NULL },
};

static char *value_of(const struct view *view, size_t side, const struct side_option *option)
{
	const char *typed = json_text_at(json_array_get(view->typed, side), option->name);
	AUTO_FREE char *saved = value_text(json_at(view->sides->at[side].result->side, option->key))
					?: xstrdup(option->absent);
	AUTO_WORDS words = { 0 }, placed = { 0 };

	if (!option->files || typed)
		return xstrdup(option->files ? typed : saved);

	/* The directories may be all that differs, so each side has a stand-in of its own. */
	AUTO_FREE char *directory = side ? xasprintf("PATH%zu/", side + 1) : xstrdup("PATH/");

	words_split(&words, saved, *option->files ? " " : "");
	for (size_t i = 0; i < words.count; i++)
		words_add(&placed, "%s%s", strstr(words.at[i], option->files) ? directory : "",
			  words.at[i]);
	return words_take(&placed, " ");
}

static void add_option(struct words *words, const struct view *view,
		       const struct side_option *option)
{
	AUTO_WORDS values = { 0 };
	bool differ = false;

	for (size_t i = 0; i < view->sides->count; i++) {
		words_give(&values, value_of(view, i, option));
		differ |= strcmp(values.at[i], values.at[0]) != 0;
	}
	for (size_t i = 0; i < values.count && (differ || !i); i++) {
		if (!differ &&
		    (!*values.at[i] || !option->usual || text_is(values.at[i], option->usual)))
			continue;
		words_add(words, "--%s", option->name);
		words_add(words, "%s", values.at[i]);
	}
}

/* A saved result keeps neither the files' names nor the commands as they were typed. */
static void add_own_rows(struct words *words, const struct view *view)
{
	const struct result *result = view->sides->at[0].result;

	if (view->typed) {
		json_argv_at(json_array_get(view->typed, 0), "rows", words);
		return;
	}
	for (const struct row *row = result->rows; row < result->rows + result->nr_rows; row++) {
		if (row_is_command(row))
			words_split(words, "--command CMD", " ");
		else if (row->source && !words_have(words, "--bench"))
			words_split(words, "--bench FILE.c", " ");
	}
}

void moved_rows(struct words *names, const struct changes *changes)
{
	AUTO_JSON *shares = json_object();
	const struct change *cause;

	for (size_t i = 0; i < changes->count; i++)
		if (change_is_settled(changes->at[i]) && count_has_moved(changes->at[i]))
			totals_add(shares, changes->at[i]->name,
				   rank_of_change(changes->at[i], &cause).size);
	totals_names(names, shares);
}

/* The tasks are further words, such as " --copies all". */
static void add_ab(struct blocks *blocks, const struct view *view, const char *tasks,
		   const struct words *names)
{
	struct words *words = &add_block(blocks, BLOCK_COMMAND, NULL, NULL)->words;

	words_split(words, "syscost ab", " ");
	for (size_t i = 0; i < ARRAY_SIZE(side_options); i++)
		add_option(words, view, &side_options[i]);
	add_own_rows(words, view);
	words_split(words, tasks, " ");
	for (size_t i = 0; i < names->count && i < MOST_ROWS; i++)
		words_add(words, "%s", names->at[i]);
}

void add_timing_command(struct blocks *blocks, const struct view *view)
{
	AUTO_WORDS names = { 0 };

	moved_rows(&names, &view->shown);
	if (!names.count)
		return;
	add_note(blocks, "To time the rows that moved%s:", names.count > MOST_ROWS ? " most" : "");
	add_ab(blocks, view, "", &names);
}

void add_scaling_command(struct blocks *blocks, const struct view *view)
{
	AUTO_WORDS names = { 0 };
	bool copies = false, threads = false;

	for (size_t i = 0; i < view->shown.count; i++) {
		const struct change *shared = change_of_shared(view->shown.at[i]);

		if (!shared || !change_is_settled(shared) || shared->verdict == VERDICT_SAME)
			continue;
		words_add_once(&names, shared->name);
		*(shared->tasks.threaded ? &threads : &copies) = true;
	}
	if (!names.count)
		return;

	AUTO_FREE char *tasks =
		xasprintf("%s%s", copies ? " --copies all" : "", threads ? " --threads all" : "");

	add_note(blocks, "To measure how they scale, with --vcpus for more than two CPUs:");
	add_ab(blocks, view, tasks, &names);
}
