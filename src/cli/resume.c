#include "cli/resume.h"

#include "cli/hosts.h"
#include "util/file.h"

#include <stdlib.h>
#include <string.h>

/* These change nothing that is measured. */
#define FREE_OPTIONS "resume output format plot ssh boot-timeout threshold fail-on bisect"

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

static int resume(struct journal *journal, struct measurement *measurement, const char *dir,
		  bool in_directory, struct error *err)
{
	char *output = measurement->output;

	if (journal_resume(journal, dir, err))
		return -1;
	measurement->plan.seed = (uint64_t)json_number_at(journal->state, "seed");
	if (in_directory) {
		measurement->output = xasprintf("%.*s%s", (int)(basename(output) - output), output,
						basename(json_text_at(journal->state, "result")));
		free(output);
	}
	return 0;
}

int open_journal(struct journal *journal, struct measurement *measurement, const struct args *args,
		 struct error *err)
{
	const char *output = measurement->output;
	const bool in_directory = is_directory(hosts_output(args));
	char *prefix = in_directory ? xstrndup(output, (size_t)(basename(output) - output))
				    : xasprintf("%s.", output);
	char *earlier = journal_find(prefix);
	int ret = 0;

	if (!arg_count(args, "resume"))
		start(journal, measurement, prefix);
	else if (earlier)
		ret = resume(journal, measurement, earlier, in_directory, err);
	else
		ret = error_set(
			err, "there is nothing to resume: no run that saves to %s has broken off",
			hosts_output(args));
	if (earlier && !arg_count(args, "resume"))
		say_warning("the run in %s is not complete; this is a new one, since there is no "
			    "--resume",
			    earlier);
	free(earlier);
	free(prefix);
	return ret ?: pin_arguments(journal, args, err);
}
