#include "cli/cli.h"
#include "util/file.h"

#include <stdlib.h>
#include <string.h>

static int pin_option(struct journal *journal, const struct options *options, enum option_id id,
		      struct error *err)
{
	AUTO_FREE char *what = xasprintf("--%s", option_table[id].name);
	uint64_t hash = 0;

	for (size_t i = 0; i < option_given(options, id); i++)
		hash = text_hash(hash + 1, option_nth(options, id, i));
	return option_table[id].traits & FREE_ON_RESUME ? 0 : journal_pin(journal, what, hash, err);
}

static int pin_arguments(struct journal *journal, const struct options *options, struct error *err)
{
	const struct command *command = options->command;
	AUTO_FREE char *patterns = words_join(&options->operands, " ");
	int ret = journal_pin(journal, "the command", text_hash(0, command->name), err)
			  ?: journal_pin(journal, "the choice of benchmarks",
					 text_hash(0, patterns), err);

	for (const enum option_id *id = command->options; !ret && *id; id++)
		ret = pin_option(journal, options, *id, err);
	return ret;
}

/* Beside the result: DIR/TIME.boots, or FILE.TIME.boots. */
static void start(struct journal *journal, const struct measurement *measurement,
		  const char *prefix)
{
	AUTO_FREE char *name = name_by_time(), *dir = xasprintf("%s%s.boots", prefix, name);

	journal_start(journal, dir);
	json_set_text(journal->state, "result", basename(measurement->output));
	json_set_number(journal->state, "seed", (double)measurement->plan.seed);
}

static int try_journal(struct journal *journal, const char *dir, const struct options *options,
		       struct error *err)
{
	journal_free(journal);
	return journal_resume(journal, dir, err) ?: pin_arguments(journal, options, err);
}

/* Runs on several machines may share a directory. If none fits, the newest says why not. */
static int resume(struct journal *journal, const struct words *dirs, const struct options *options,
		  struct error *err)
{
	if (!dirs->count)
		return error_set(
			err, "there is nothing to resume: no run that saves to %s has broken off",
			hosts_output(options));
	for (size_t i = 0; i < dirs->count; i++)
		if (!try_journal(journal, dirs->at[i], options, err))
			return 0;
	return try_journal(journal, dirs->at[0], options, err);
}

static void take_over(struct measurement *measurement, const json_t *state, bool in_directory)
{
	measurement->plan.seed = (uint64_t)json_number_at(state, "seed");
	if (!in_directory)
		return;

	AUTO_FREE char *output = measurement->output;

	measurement->output = path_beside(output, basename(json_text_at(state, "result")));
}

int open_journal(struct journal *journal, struct measurement *measurement,
		 const struct options *options, struct error *err)
{
	const char *output = measurement->output;
	const bool in_directory = is_directory(hosts_output(options));
	AUTO_FREE char *prefix = in_directory ? path_beside(output, "") : xasprintf("%s.", output);
	AUTO_WORDS earlier = { 0 };
	int ret;

	journal_find(&earlier, prefix);
	if (option_given(options, OPT_RESUME)) {
		ret = resume(journal, &earlier, options, err);
		if (!ret)
			take_over(measurement, journal->state, in_directory);
	} else {
		if (earlier.count)
			say_warning("the run in %s is not complete; this is a new one, since there "
				    "is no --resume",
				    earlier.at[0]);
		start(journal, measurement, prefix);
		ret = pin_arguments(journal, options, err);
	}
	return ret;
}
