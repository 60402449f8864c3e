#include "cli/own.h"

#include "result/result.h"
#include "side/image/image.h"
#include "side/image/link.h"
#include "util/file.h"
#include "worker/own.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* How the program that has the files of --bench learns which one has started it. */
#define UNLINKED_VARIABLE "SYSCOST_UNLINKED"

static char *unlinked;

const struct cli_option bench_options[] = {
	{ "bench", "FILE.c", "compile and add this file's benchmarks, or its will-it-scale case",
	  0 },
	{ 0 },
};

const struct cli_option command_options[] = {
	{ "command", "CMD", "add a row, command/N, whose operation is one run of this", 0 },
	{ 0 },
};

static int start_linked(const struct args *args, int argc, char *const *argv, struct error *err)
{
	struct words files = { 0 }, words = { 0 };

	for (size_t i = 0; i < arg_count(args, "bench"); i++)
		words_add_once(&files, arg_nth(args, "bench", i));

	char *program = link_own_program(&files, err);

	words_free(&files);
	if (!program)
		return -1;
	words_give(&words, program);
	words_add(&words, "%s", args->command->name);
	for (int i = 0; i < argc; i++)
		words_add(&words, "%s", argv[i]);
	unlinked = own_path();
	if (unlinked)
		setenv(UNLINKED_VARIABLE, unlinked, 1);
	execv(program, words.at);
	error_format(err, "cannot run %s: %s", program, strerror(errno));
	words_free(&words);
	return -1;
}

static int split_command(struct words *words, const char *text, struct error *err)
{
	json_t *as_json = json_string(text);
	const bool is_utf8 = as_json;
	char special;

	json_decref(as_json);
	if (!is_utf8)
		return error_set(err, "--command has to be in UTF-8");
	if (words_split_command(words, text, &special, err))
		return error_set(err, "--command: %s", err->text);
	if (special)
		return error_set(
			err,
			"--command runs no shell, so its '%c' would do nothing; use sh -c '...'",
			special);
	return words->count ? 0 : error_set(err, "--command takes a program and its arguments");
}

/* A program that is named by its path is the user's own, and may be edited between two runs. */
static char *describe_command(const char *text, const char *program)
{
	struct error ignored;
	struct image image;

	if (!strchr(program, '/') || image_of_file(&image, program, &ignored))
		return xstrdup(text);

	char *source = xasprintf("%s (%012" PRIx64 ")", text, image_hash(&image) >> 16);

	image_close(&image);
	return source;
}

static int add_command(const struct args *args, size_t nth, struct error *err)
{
	const char *text = arg_nth(args, "command", nth);
	char *name = xasprintf(COMMAND_ROWS "%zu", nth + 1);
	char *copy = xasprintf("%s/" CARRIED_COMMAND, arg_value(args, "carried") ?: "", nth + 1);
	struct words words = { 0 };
	const int ret = split_command(&words, text, err);

	if (!ret && arg_count(args, "carried") && !access(copy, X_OK)) {
		free(words.at[0]);
		words.at[0] = xstrdup(copy);
	}
	if (!ret) {
		char *source = describe_command(text, words.at[0]);

		own_add_command(name, source, &words);
		free(source);
	}
	words_free(&words);
	free(copy);
	free(name);
	return ret;
}

int own_rows_from_args(const struct args *args, int argc, char *const *argv, struct error *err)
{
	if (arg_count(args, "bench") && !own_files_are_linked())
		return start_linked(args, argc, argv, err);
	unlinked = xstrdup(getenv(UNLINKED_VARIABLE));
	/* Workers inherit the environment, whose size bears on the cost of exec. */
	unsetenv(UNLINKED_VARIABLE);

	int ret = own_check_files(err);

	for (size_t i = 0; !ret && i < arg_count(args, "command"); i++)
		ret = add_command(args, i, err);
	return ret;
}

const char *own_unlinked_program(void)
{
	return unlinked;
}

char *own_local_program(const struct args *args, size_t nth)
{
	struct words words = { 0 };
	struct error ignored;
	char *path = NULL;

	if (!split_command(&words, arg_nth(args, "command", nth), &ignored) &&
	    *words.at[0] != '/' && strchr(words.at[0], '/') && !access(words.at[0], X_OK))
		path = xstrdup(words.at[0]);
	words_free(&words);
	return path;
}
