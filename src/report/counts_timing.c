/* The command that would time what a count has found. */
#include "report/counts.h"

#include "report/pick.h"
#include "report/shell.h"
#include "result/conditions.h"
#include "result/counts.h"

#include <stdlib.h>
#include <string.h>

#define MOST_ROWS 6

/* A result keeps the names of the modules, but not their directories. */
static char *modules_of(const struct result *result)
{
	struct words words = { 0 }, placed = { 0 };

	if (result->modules)
		return xstrdup(result->modules);
	words_split(&words, json_text_at(result->side, "modules") ?: "", " ");
	for (size_t i = 0; i < words.count; i++)
		words_add(&placed, strstr(words.at[i], ".ko") ? "PATH/%s" : "%s", words.at[i]);
	words_free(&words);
	return words_take(&placed, " ");
}

static char *value_of(const struct result *result, const char *key)
{
	if (text_is(key, "modules"))
		return modules_of(result);
	if (text_is(key, "kernel"))
		return xstrdup(result->kernel_path)
			       ?: xasprintf("PATH/%s",
					    json_text_at(result->side, key) ?: "bzImage");
	return value_text(json_at(result->side, key))
		       ?: xstrdup(text_is(key, "with") ? "none" : "");
}

/* A value that all sides share is left out if it is the usual one, or if that is NULL. */
static void add_option(struct words *words, const struct comparison *comparison, const char *key,
		       const char *option, const char *usual)
{
	struct words values = { 0 };
	bool differ = false;

	for (size_t i = 0; i < comparison->nr_sides; i++) {
		words_give(&values, value_of(comparison->results[i], key));
		differ |= strcmp(values.at[i], values.at[0]) != 0;
	}
	/* The directories may be all that differs. */
	differ |= text_starts(values.at[0], "PATH/");
	for (size_t i = 0; i < values.count && (differ || !i); i++) {
		if (!differ && (!*values.at[i] || !usual || text_is(values.at[i], usual)))
			continue;
		words_add(words, "--%s", option);
		words_add(words, "%s", values.at[i]);
	}
	words_free(&values);
}

/* A result keeps neither the files' names nor the commands as they were typed. */
static void add_own_rows(struct words *words, const struct result *result)
{
	for (const struct row *row = result->rows; row < result->rows + result->nr_rows; row++) {
		if (row_is_command(row))
			words_split(words, "--command CMD", " ");
		else if (row->source && !words_have(words, "--bench"))
			words_split(words, "--bench FILE.c", " ");
	}
}

/* Those with new stalls or the largest share first, since timing finds them soonest. */
static void moved_rows(struct words *names, const struct comparison *comparison)
{
	json_t *shares = json_object();
	const struct change *cause;

	for (const struct change *change = comparison->changes;
	     change < comparison->changes + comparison->nr_changes; change++)
		if (change_is_settled(change) && count_has_moved(change))
			totals_add(shares, change->name,
				   rank_of_change(comparison, change, &cause).size);
	totals_names(names, shares);
	json_decref(shares);
}

void counts_print_timing(FILE *out, const struct comparison *comparison, enum format format)
{
	struct words names = { 0 }, words = { 0 };

	moved_rows(&names, comparison);
	if (!names.count)
		return;
	words_split(&words, "syscost ab", " ");
	add_option(&words, comparison, "kernel", "kernel", "");
	add_option(&words, comparison, "append", "append", "");
	add_option(&words, comparison, "with", "with", "none");
	add_option(&words, comparison, "qemu_cpu", "qemu-cpu", NULL);
	add_option(&words, comparison, "memory_mib", "memory", DEFAULT_MEMORY);
	add_option(&words, comparison, "qemu_args", "qemu-args", "");
	add_option(&words, comparison, "modules", "modules", "");
	add_option(&words, comparison, "setup", "setup", "");
	add_own_rows(&words, comparison->results[0]);
	for (size_t i = 0; i < names.count && i < MOST_ROWS; i++)
		words_add(&words, "%s", names.at[i]);
	note_print(out, format,
		   "To time the rows that moved%s:", names.count > MOST_ROWS ? " most" : "");
	command_print(out, &words, format);
	words_free(&words);
	words_free(&names);
}
