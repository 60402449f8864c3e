#include "worker/own.h"
#include "cli/cli.h"
#include "result/result.h"
#include "side/image/image.h"
#include "side/image/link.h"
#include "util/file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* How the program that has the files of --bench learns which one has started it. */
#define UNLINKED_VARIABLE "SYSCOST_UNLINKED"

static char *unlinked;

static int start_linked(const struct options *options, int argc, char *const *argv,
			struct error *err)
{
	struct words files = { 0 }, words = { 0 };

	for (size_t i = 0; i < option_given(options, OPT_BENCH); i++)
		words_add_once(&files, option_nth(options, OPT_BENCH, i));

	char *program = link_own_program(&files, err);

	words_free(&files);
	if (!program)
		return -1;
	words_give(&words, program);
	words_add(&words, "%s", options->command->name);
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
	AUTO_JSON *as_json = json_string(text);
	const bool is_utf8 = as_json;
	char special;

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
	uint64_t hash;

	if (!strchr(program, '/') || !file_hash(program, &hash))
		return xstrdup(text);
	return xasprintf("%s (%012" PRIx64 ")", text, hash >> 16);
}

static int add_command(const struct options *options, size_t nth, struct error *err)
{
	const char *text = option_nth(options, OPT_COMMAND, nth);
	AUTO_FREE char *name = xasprintf(COMMAND_ROWS "%zu", nth + 1);
	AUTO_FREE char *copy =
		xasprintf("%s/" CARRIED_COMMAND, option_text(options, OPT_CARRIED) ?: "", nth + 1);
	AUTO_WORDS words = { 0 };
	const int ret = split_command(&words, text, err);

	if (!ret && option_given(options, OPT_CARRIED) && !access(copy, X_OK)) {
		free(words.at[0]);
		words.at[0] = xstrdup(copy);
	}
	if (!ret) {
		AUTO_FREE char *source = describe_command(text, words.at[0]);

		own_add_command(name, source, &words);
	}
	return ret;
}

int own_rows_from_options(const struct options *options, int argc, char *const *argv,
			  struct error *err)
{
	if (option_given(options, OPT_BENCH) && !own_files_are_linked())
		return start_linked(options, argc, argv, err);
	unlinked = xstrdup(getenv(UNLINKED_VARIABLE));
	/* Workers inherit the environment, whose size bears on the cost of exec. */
	unsetenv(UNLINKED_VARIABLE);

	int ret = own_check_files(err);

	for (size_t i = 0; !ret && i < option_given(options, OPT_COMMAND); i++)
		ret = add_command(options, i, err);
	return ret;
}

const char *own_unlinked_program(void)
{
	return unlinked;
}

char *own_local_program(const struct options *options, size_t nth)
{
	AUTO_WORDS words = { 0 };
	struct error ignored;
	char *path = NULL;

	if (!split_command(&words, option_nth(options, OPT_COMMAND, nth), &ignored) &&
	    *words.at[0] != '/' && strchr(words.at[0], '/') && !access(words.at[0], X_OK))
		path = xstrdup(words.at[0]);
	return path;
}
