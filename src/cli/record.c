#include "cli/cli.h"
#include "side/remote/arguments.h"

#include <stdlib.h>
#include <string.h>

#define PUBLIC_DIRECTORIES ". /boot /dev/shm /tmp /var/tmp"

/* What has been replaced so far, so that sides which differ in it still do. */
struct secrets {
	struct words directories, hosts, commands;
	bool keep_relative;
};

/* "HOST" for the first, then "HOST2". */
static char *stand_in(struct words *known, const char *secret, const char *word, const char *after)
{
	size_t at = 0;

	words_add_once(known, secret);
	while (strcmp(known->at[at], secret))
		at++;
	return at ? xasprintf("%s%zu%s", word, at + 1, after) : xasprintf("%s%s", word, after);
}

static char *public_path(struct secrets *secrets, const char *path, bool of_directory)
{
	const char *file = of_directory ? "" : strrchr(path, '/') ?: path;
	AUTO_FREE char *directory =
		of_directory ? xstrdup(path) : xstrndup(path, (size_t)(file - path));
	const bool below = *directory != '/' && !strstr(directory, "..");

	return !*directory || text_lists(PUBLIC_DIRECTORIES, directory) ||
			       (below && secrets->keep_relative)
		       ? xstrdup(path)
		       : stand_in(&secrets->directories, directory, "PATH", file);
}

static char *public_modules(struct secrets *secrets, const char *list)
{
	AUTO_WORDS words = { 0 }, shown = { 0 };
	struct error ignored;

	words_split_shell(&words, list, &ignored);
	for (size_t i = 0; i < words.count; i++) {
		AUTO_FREE char *word = strstr(basename(words.at[i]), ".ko")
					       ? public_path(secrets, words.at[i], false)
					       : xstrdup(words.at[i]);

		words_give(&shown, text_for_shell(word));
	}
	return words_take(&shown, " ");
}

static char *public_value(struct secrets *secrets, const struct options *options,
			  const struct given_option *option)
{
	switch (option_table[option->id].secret) {
	case SECRET_FILE:
		return public_path(secrets, option->text, false);
	case SECRET_DIRECTORY:
		return public_path(secrets, option->text, true);
	case SECRET_MODULES:
		return public_modules(secrets, option->text);
	case SECRET_HOST:
		return stand_in(&secrets->hosts, option->text, "HOST", "");
	case SECRET_COMMAND:
		return stand_in(&secrets->commands, option->text, "CMD", "");
	case SECRET_ARGUMENTS:
		return option_given(options, OPT_HOST) ? arguments_public(option->text)
						       : xstrdup(option->text);
	default:
		return xstrdup(option->text);
	}
}

/* They only name the sides, unless no other option is repeated to make them. */
static bool labels_make_sides(const struct options *options)
{
	const size_t count = option_given(options, OPT_LABEL);

	for (enum option_id id = 0; id < NR_OPTIONS; id++)
		if (id != OPT_LABEL &&
		    (option_table[id].traits & (PER_SIDE | UNRECORDED)) == PER_SIDE &&
		    option_given(options, id) == count)
			return false;
	return count > 1;
}

char *record_command(const struct options *options, bool keep_relative)
{
	const bool with_labels = labels_make_sides(options);
	struct secrets secrets = { .keep_relative = keep_relative };
	struct words words = { 0 };

	words_add(&words, "syscost %s", options->command->name);
	for (const struct given_option *at = options->given;
	     at < options->given + options->nr_given; at++) {
		if (option_table[at->id].traits & UNRECORDED ||
		    (at->id == OPT_LABEL && !with_labels))
			continue;
		words_add(&words, "--%s", option_table[at->id].name);
		if (!at->text)
			continue;

		AUTO_FREE char *value = public_value(&secrets, options, at);

		words_give(&words, text_for_shell(value));
	}
	for (size_t i = 0; i < options->operands.count; i++) {
		if (i == options->before_dashes && !options->command->takes_patterns)
			words_add(&words, "--");
		words_give(&words, text_for_shell(options->operands.at[i]));
	}
	words_free(&secrets.directories);
	words_free(&secrets.hosts);
	words_free(&secrets.commands);
	return words_take(&words, " ");
}
