#include "cli/cli.h"
#include "host/host.h"
#include "plot/plot.h"
#include "report/head.h"
#include "report/report.h"
#include "util/cpus.h"
#include "util/file.h"
#include "util/text_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct inputs {
	struct sides sides;
	struct comparison comparison;
	struct prices prices;
	struct activity activity;
	struct words command;
	json_t *host;
};

static void inputs_free(struct inputs *in)
{
	json_decref(in->host);
	words_free(&in->command);
	activity_free(&in->activity);
	prices_free(&in->prices);
	comparison_free(&in->comparison);
	sides_free(&in->sides);
}

static int check_usage(const struct options *options, struct error *err)
{
	const enum option_id saved_only = option_with(options, FOR_STRACE);
	const bool has_command = options->operands.count > options->before_dashes;
	const bool saved = option_given(options, OPT_STRACE);

	if (has_command == saved)
		return error_set(err, "give either '-- COMMAND' or '--strace FILE --seconds N'");
	if (options->before_dashes < 1 || options->before_dashes > 2)
		return error_set(err,
				 "give two results, A and B, or one file from 'syscost ab -o'");
	if (saved && !option_given(options, OPT_DURATION))
		return error_set(err, "--strace needs --seconds: how long the counted work takes");
	if (!saved && saved_only)
		return error_set(err, "--%s goes with --strace; a command is measured",
				 option_table[saved_only].name);
	if (options->before_dashes == 2 && option_given(options, OPT_SIDE))
		return error_set(err, "--side goes with one file from 'syscost ab -o'");
	return 0;
}

/* Gives B's side. */
static int choose_side(const struct sides *sides, const struct options *options, struct error *err)
{
	const char *path = options->operands.at[0];
	const size_t side = (size_t)option_number(options, OPT_SIDE);

	if (sides->at[0].result->counted)
		return error_set(err, "%s holds instruction counts, and a prediction needs times",
				 path);
	if (options->before_dashes == 2 && sides->count > 2)
		return error_set(
			err,
			"A and B must hold one result each; give a file from 'syscost ab' alone");
	if (options->before_dashes == 1 && (!sides->paired || sides->count < 2))
		return error_set(err, "%s is not from 'syscost ab': give a second result", path);
	if (sides->count > 2 && !option_given(options, OPT_SIDE))
		return error_set(err, "%s has %zu sides: choose B with --side, from 2 to %zu", path,
				 sides->count, sides->count);
	if (side < 2 || side > sides->count)
		return error_set(err, "--side takes a whole number from 2 to %zu, not '%zu'",
				 sides->count, side);
	return (int)side - 1;
}

static int load_prices(struct inputs *in, const struct options *options, struct error *err)
{
	const struct words paths = { options->operands.at, options->before_dashes };
	struct sides *sides = &in->sides;
	const int side = sides_load(sides, &paths, err) ?: choose_side(sides, options, err);

	if (side < 0)
		return -1;
	comparison_of(&in->comparison, sides, NAN);
	if (prices_make(&in->prices, &in->comparison, (size_t)side, err))
		return -1;
	notices_say(&sides->notices, 1);
	return 0;
}

static int load_summary(struct activity *activity, const char *path, struct error *err)
{
	size_t length;
	AUTO_FREE char *text = text_load(path, MAX_SUMMARY_MIB, &length, err);

	if (!text)
		return -1;
	return activity_read_summary(activity, text, length, err)
		       ? text_blame(path, text, length, err)
		       : 0;
}

static int load_activity(struct activity *activity, const struct options *options,
			 struct error *err)
{
	activity->elapsed_s = option_number(options, OPT_DURATION);
	activity->busy_cpus = option_number(options, OPT_BUSY_CPUS);
	activity->switches = option_number(options, OPT_SWITCHES);
	if (load_summary(activity, option_text(options, OPT_STRACE), err))
		return -1;
	if (option_given(options, OPT_FAULTS))
		activity->faults = option_number(options, OPT_FAULTS);
	return 0;
}

static int observe(struct inputs *in, const struct options *options, struct error *err)
{
	if (activity_check_command(in->command.at, err))
		return -1;
	say("running this twice, under strace to count its calls and then plainly to time it, "
	    "with its output discarded: %s",
	    in->activity.subject);
	in->host = host_describe(NULL);
	in->activity.cpu_name = json_text_at(in->host, "cpu.name");
	return activity_observe(&in->activity, in->command.at,
				option_given(options, OPT_IGNORE_FAILURE), err);
}

static int report(const struct inputs *in, const struct options *options, struct error *err)
{
	AUTO(prediction_free) struct prediction prediction;
	AUTO_CHART chart = { 0 };

	predict(&prediction, &in->prices, &in->activity);
	report_print(stdout, &prediction_report, &prediction, option_format(options));
	notices_say(&prediction.notices, 2);
	if (!option_given(options, OPT_PLOT))
		return 0;
	prediction_chart(&chart, &prediction);
	return chart_save(&chart, option_text(options, OPT_PLOT), err);
}

/* Everything that can be refused is, before the command runs. */
static int run(const struct options *options)
{
	const char *plot = option_text(options, OPT_PLOT);
	AUTO(inputs_free) struct inputs in = { .activity = EMPTY_ACTIVITY };
	struct error err;

	for (size_t i = options->before_dashes; i < options->operands.count; i++)
		words_add(&in.command, "%s", options->operands.at[i]);

	AUTO_FREE char *command = words_join(&in.command, " ");

	in.activity.subject = option_text(options, OPT_STRACE) ?: command;
	if (check_usage(options, &err) || (plot && chart_check_path(plot, &err)) ||
	    load_prices(&in, options, &err) ||
	    (!in.command.count && load_activity(&in.activity, options, &err)))
		return exit_with(EXIT_USAGE, &err);
	if ((plot && chart_check_gnuplot(plot, &err)) ||
	    (in.command.count && observe(&in, options, &err)) || report(&in, options, &err))
		return exit_with(EXIT_FAILED, &err);
	return EXIT_DONE;
}

COMMAND(predict, .name = "predict", .operands = "A [B] [-- COMMAND...]", .order = 110,
	.summary = "Estimate how much slower a program will run under B",
	.details = "Multiplies a program's system calls, page faults and context switches\n"
		   "by their cost differences between results A and B, or between the\n"
		   "sides of one file from 'syscost ab -o'. Run it on A.\n"
		   "\n"
		   "COMMAND is run TWICE, under strace and plainly, and its standard output\n"
		   "is discarded. For a process that cannot be rerun, give saved output of\n"
		   "'strace -f -c', 'perf trace -s' or 'syscount' and a duration instead.",
	.options = { OPT_SIDE, OPT_PLOT, OPT_IGNORE_FAILURE, OPT_STRACE, OPT_DURATION,
		     OPT_BUSY_CPUS, OPT_FAULTS, OPT_SWITCHES, OPT_FORMAT },
	.wordings = { { OPT_PLOT, "draw overhead against calls per second", .letter = 'o' } },
	.run = run);
