/* The command that would time what a count has found. */
#include "report/counts.h"

#include "report/shell.h"
#include "result/counts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_ROWS 6

static char *value_of(const struct result *result, const char *key)
{
	const char *value = json_text_at(result->side, key);

	if (strcmp(key, "kernel"))
		return xstrdup(value ?: strcmp(key, "with") ? "" : "none");
	/* A result does not keep the directory. */
	return result->kernel_path ? xstrdup(result->kernel_path)
				   : xasprintf("PATH/%s", value ?: "bzImage");
}

/* Defaults are left out, and so is an emulated CPU that all sides share. */
static void add_option(struct words *words, const struct comparison *comparison, const char *key,
		       const char *option)
{
	struct words values = { 0 };
	bool differ = false;

	for (size_t i = 0; i < comparison->nr_sides; i++) {
		words_give(&values, value_of(comparison->results[i], key));
		differ |= strcmp(values.at[i], values.at[0]) != 0;
	}
	differ |= !strcmp(key, "kernel") && !comparison->results[0]->kernel_path;
	for (size_t i = 0; i < values.count && (differ || !i); i++) {
		if (!differ &&
		    (!*values.at[i] || !strcmp(values.at[i], "none") || !strcmp(key, "qemu_cpu")))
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

/* Those that moved by the largest share first, since timing finds them soonest. */
static void moved_rows(struct words *names, const struct comparison *comparison)
{
	json_t *shares = json_object();

	for (const struct change *change = comparison->changes;
	     change < comparison->changes + comparison->nr_changes; change++)
		if (count_has_moved(change))
			totals_add(shares, change->name,
				   fabs(change->difference.value) / fmax(change->before, 1));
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
	add_option(&words, comparison, "kernel", "kernel");
	add_option(&words, comparison, "append", "append");
	add_option(&words, comparison, "with", "with");
	add_option(&words, comparison, "qemu_cpu", "qemu-cpu");
	add_option(&words, comparison, "qemu_args", "qemu-args");
	add_option(&words, comparison, "modules", "modules");
	add_option(&words, comparison, "setup", "setup");
	add_own_rows(&words, comparison->results[0]);
	for (size_t i = 0; i < names.count && i < MOST_ROWS; i++)
		words_add(&words, "%s", names.at[i]);
	note_print(out, format,
		   "To time the rows that moved%s:", names.count > MOST_ROWS ? " most" : "");
	command_print(out, &words, format);
	words_free(&words);
	words_free(&names);
}
