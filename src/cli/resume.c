#include "cli/resume.h"

#include "cli/hosts.h"
#include "util/file.h"

#include <stdlib.h>
#include <string.h>

/* These change nothing that is measured. */
#define FREE_OPTIONS                                                                          \
	"resume output format only changed sort top plot ssh boot-timeout threshold fail-on " \
	"bisect"

static int pin_option(struct journal *journal, const struct args *args, const char *name,
		      struct error *err)
{
	char *what = xasprintf("--%s", name);
	uint64_t hash = 0;

	for (size_t i = 0; i < arg_count(args, name); i++)
		hash = text_hash(hash + 1, arg_nth(args, name, i));

	const int ret = text_lists(FREE_OPTIONS, name) ? 0 : journal_pin(journal, what, hash, err);

	free(what);
	return ret;
}

static int pin_arguments(struct journal *journal, const struct args *args, struct error *err)
{
	const struct command *command = args->command;
	char *patterns = words_join(&args->operands, " ");
	int ret = journal_pin(journal, "the command", text_hash(0, command->name), err)
			  ?: journal_pin(journal, "the choice of benchmarks",
					 text_hash(0, patterns), err);

	for (size_t i = 0; i < MAX_OPTION_TABLES && command->options[i]; i++)
		for (const struct cli_option *at = command->options[i]; !ret && at->name; at++)
			ret = pin_option(journal, args, at->name, err);
	free(patterns);
	return ret;
}

/* Beside the result: DIR/TIME.boots, or FILE.TIME.boots. */
static void start(struct journal *journal, const struct measurement *measurement,
		  const char *prefix)
{
	char *name = name_by_time(), *dir = xasprintf("%s%s.boots", prefix, name);

	journal_start(journal, dir);
	json_set_text(journal->state, "result", basename(measurement->output));
	json_set_number(journal->state, "seed", (double)measurement->plan.seed);
	free(dir);
	free(name);
}

static int try_journal(struct journal *journal, const char *dir, const struct args *args,
		       struct error *err)
{
	journal_free(journal);
	return journal_resume(journal, dir, err) ?: pin_arguments(journal, args, err);
}

/* Runs on several machines may share a directory. If none fits, the newest says why not. */
static int resume(struct journal *journal, const struct words *dirs, const struct args *args,
		  struct error *err)
{
	if (!dirs->count)
		return error_set(
			err, "there is nothing to resume: no run that saves to %s has broken off",
			hosts_output(args));
	for (size_t i = 0; i < dirs->count; i++)
		if (!try_journal(journal, dirs->at[i], args, err))
			return 0;
	return try_journal(journal, dirs->at[0], args, err);
}

static void take_over(struct measurement *measurement, const json_t *state, bool in_directory)
{
	char *output = measurement->output;

	measurement->plan.seed = (uint64_t)json_number_at(state, "seed");
	if (!in_directory)
		return;
	measurement->output = xasprintf("%.*s%s", (int)(basename(output) - output), output,
					basename(json_text_at(state, "result")));
	free(output);
}

int open_journal(struct journal *journal, struct measurement *measurement, const struct args *args,
		 struct error *err)
{
	const char *output = measurement->output;
	const bool in_directory = is_directory(hosts_output(args));
	char *prefix = in_directory ? xstrndup(output, (size_t)(basename(output) - output))
				    : xasprintf("%s.", output);
	struct words earlier = { 0 };
	int ret;

	journal_find(&earlier, prefix);
	if (arg_count(args, "resume")) {
		ret = resume(journal, &earlier, args, err);
		if (!ret)
			take_over(measurement, journal->state, in_directory);
	} else {
		if (earlier.count)
			say_warning("the run in %s is not complete; this is a new one, since there "
				    "is no --resume",
				    earlier.at[0]);
		start(journal, measurement, prefix);
		ret = pin_arguments(journal, args, err);
	}
	words_free(&earlier);
	free(prefix);
	return ret;
}
