#include "cli/record.h"

#include "side/remote/arguments.h"

#include <stdlib.h>
#include <string.h>

/* These shape the output or the exit status, or say how to reach a machine. */
#define UNRECORDED "output format plot only changed sort top fail-on bisect resume ssh host-dir"
#define PATHS "kernel initrd symbols bench dir"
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
	char *directory = of_directory ? xstrdup(path) : xstrndup(path, (size_t)(file - path));
	const bool below = *directory != '/' && !strstr(directory, "..");
	char *shown = !*directory || text_lists(PUBLIC_DIRECTORIES, directory) ||
				      (below && secrets->keep_relative)
			      ? xstrdup(path)
			      : stand_in(&secrets->directories, directory, "PATH", file);

	free(directory);
	return shown;
}

static char *public_modules(struct secrets *secrets, const char *list)
{
	struct words words = { 0 }, shown = { 0 };
	struct error ignored;

	words_split_shell(&words, list, &ignored);
	for (size_t i = 0; i < words.count; i++) {
		char *word = strstr(basename(words.at[i]), ".ko")
				     ? public_path(secrets, words.at[i], false)
				     : xstrdup(words.at[i]);

		words_give(&shown, text_for_shell(word));
		free(word);
	}
	words_free(&words);
	return words_take(&shown, " ");
}

static char *public_value(struct secrets *secrets, const struct args *args,
			  const struct given_option *option)
{
	if (text_lists(PATHS, option->name))
		return public_path(secrets, option->value, text_is(option->name, "dir"));
	if (text_is(option->name, "modules"))
		return public_modules(secrets, option->value);
	if (text_is(option->name, "host"))
		return stand_in(&secrets->hosts, option->value, "HOST", "");
	if (text_is(option->name, "boot-with"))
		return stand_in(&secrets->commands, option->value, "CMD", "");
	if (text_is(option->name, "append") && arg_count(args, "host"))
		return arguments_public(option->value);
	return xstrdup(option->value);
}

/* They only name the sides, unless no other option is repeated to make them. */
static bool labels_make_sides(const struct args *args)
{
	const size_t count = arg_count(args, "label");

	for (size_t i = 0; i < args->nr_given; i++)
		if (text_lists("with wrap kernel append host", args->given[i].name) &&
		    arg_count(args, args->given[i].name) == count)
			return false;
	return count > 1;
}

char *record_command(const struct args *args, bool keep_relative)
{
	const bool with_labels = labels_make_sides(args);
	struct secrets secrets = { .keep_relative = keep_relative };
	struct words words = { 0 };

	words_add(&words, "syscost %s", args->command->name);
	for (const struct given_option *at = args->given; at < args->given + args->nr_given; at++) {
		if (text_lists(UNRECORDED, at->name) ||
		    (text_is(at->name, "label") && !with_labels))
			continue;
		words_add(&words, "--%s", at->name);
		if (!at->value)
			continue;

		char *value = public_value(&secrets, args, at);

		words_give(&words, text_for_shell(value));
		free(value);
	}
	for (size_t i = 0; i < args->operands.count; i++)
		words_give(&words, text_for_shell(args->operands.at[i]));
	words_free(&secrets.directories);
	words_free(&secrets.hosts);
	words_free(&secrets.commands);
	return words_take(&words, " ");
}
