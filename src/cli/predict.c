#include "cli/operands.h"
#include "cli/output.h"
#include "host/host.h"
#include "plot/gnuplot.h"
#include "plot/overhead.h"
#include "report/notices.h"
#include "report/prediction.h"
#include "util/cpus.h"
#include "util/file.h"
#include "util/text_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_EVENTS 1e15

static const struct cli_option options[] = {
	{ "side", "N", "take side N of an ab file as B; 1 is A", 0 },
	{ "plot", "FILE", "draw overhead against calls per second", 'o' },
	{ "ignore-failure", NULL, "accept any exit status from COMMAND", 0 },
	{ "strace", "FILE", "saved counts of calls, in place of COMMAND", 0 },
	{ "seconds", "N", "with --strace: how long that work takes without strace", 0 },
	{ "busy-cpus", "N", "with --strace: how many CPUs it keeps busy (default 1)", 0 },
	{ "faults", "N", "with --strace: its page faults", 0 },
	{ "switches", "N", "with --strace: its context switches", 0 },
	{ 0 },
};

struct inputs {
	struct sides sides;
	struct prices prices;
	struct activity activity;
	struct words command;
	json_t *host;
	enum format format;
};

static int check_usage(const struct args *args, struct error *err)
{
	static const char *const saved_only[] = { "seconds", "busy-cpus", "faults", "switches" };
	const bool has_command = args->operands.count > args->before_dashes;
	const bool saved = arg_count(args, "strace");

	if (has_command == saved)
		return error_set(err, "give either '-- COMMAND' or '--strace FILE --seconds N'");
	if (args->before_dashes < 1 || args->before_dashes > 2)
		return error_set(err,
				 "give two results, A and B, or one file from 'syscost ab -o'");
	if (saved && !arg_count(args, "seconds"))
		return error_set(err, "--strace needs --seconds: how long the counted work takes");
	for (size_t i = 0; !saved && i < ARRAY_SIZE(saved_only); i++)
		if (arg_count(args, saved_only[i]))
			return error_set(err, "--%s goes with --strace; a command is measured",
					 saved_only[i]);
	if (args->before_dashes == 2 && arg_count(args, "side"))
		return error_set(err, "--side goes with one file from 'syscost ab -o'");
	return 0;
}

/* Gives B's side. */
static int choose_side(const struct sides *sides, const struct args *args, struct error *err)
{
	const char *path = args->operands.at[0];
	long side = 2;

	if (sides->at[0].result->counted)
		return error_set(err, "%s holds instruction counts, and a prediction needs times",
				 path);
	if (args->before_dashes == 2 && sides->count > 2)
		return error_set(
			err,
			"A and B must hold one result each; give a file from 'syscost ab' alone");
	if (args->before_dashes == 1 && (!sides->paired || sides->count < 2))
		return error_set(err, "%s is not from 'syscost ab': give a second result", path);
	if (sides->count > 2 && !arg_count(args, "side"))
		return error_set(err, "%s has %zu sides: choose B with --side, from 2 to %zu", path,
				 sides->count, sides->count);
	return arg_integer(args, "side", 2, (long)sides->count, &side, err) ?: (int)side - 1;
}

static int load_prices(struct inputs *in, const struct args *args, struct error *err)
{
	const struct words paths = { args->operands.at, args->before_dashes };
	struct sides *sides = &in->sides;
	const int side = sides_load(sides, &paths, err) ?: choose_side(sides, args, err);

	if (side < 0 || prices_make(&in->prices, sides->at[0].result, sides->at[side].result,
				    sides->paired, err))
		return -1;
	in->prices.a_label = sides->at[0].label;
	in->prices.b_label = sides->at[side].label;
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

static int load_activity(struct activity *activity, const struct args *args, struct error *err)
{
	if (arg_real(args, "seconds", 1e-6, 1e9, &activity->elapsed_s, err) ||
	    arg_real(args, "busy-cpus", 0, MAX_CPUS, &activity->busy_cpus, err) ||
	    arg_real(args, "faults", 0, MAX_EVENTS, &activity->faults, err) ||
	    arg_real(args, "switches", 0, MAX_EVENTS, &activity->switches, err))
		return -1;
	return load_summary(activity, arg_value(args, "strace"), err);
}

static int observe(struct inputs *in, const struct args *args, const char *subject,
		   struct error *err)
{
	if (activity_check_command(in->command.at, err))
		return -1;
	say("running this twice, under strace to count its calls and then plainly to time it, "
	    "with its output discarded: %s",
	    subject);
	in->host = host_describe(NULL);
	in->activity.cpu_name = json_text_at(in->host, "cpu.name");
	return activity_observe(&in->activity, in->command.at, arg_count(args, "ignore-failure"),
				err);
}

static int report(const struct inputs *in, const char *subject, const char *plot, struct error *err)
{
	struct prediction prediction;
	struct chart chart = { 0 };
	int ret = 0;

	predict(&prediction, &in->prices, &in->activity);
	prediction_print(stdout, &prediction, subject, in->format);
	notices_say(&prediction.notices, 2);
	if (plot) {
		prediction_chart(&chart, &prediction, subject);
		ret = chart_save(&chart, plot, err);
	}
	chart_free(&chart);
	prediction_free(&prediction);
	return ret;
}

/* Everything that can be refused is, before the command runs. */
static int carry_out(struct inputs *in, const struct args *args, const char *subject)
{
	const char *plot = arg_value(args, "plot");
	struct error err;

	if (check_usage(args, &err) || output_format(args, &in->format, &err) ||
	    (plot && chart_check_path(plot, &err)) || load_prices(in, args, &err) ||
	    (!in->command.count && load_activity(&in->activity, args, &err)))
		return exit_with(EXIT_USAGE, &err);
	if ((plot && chart_check_gnuplot(plot, &err)) ||
	    (in->command.count && observe(in, args, subject, &err)) ||
	    report(in, subject, plot, &err))
		return exit_with(EXIT_FAILED, &err);
	return EXIT_DONE;
}

static int run(const struct args *args)
{
	struct inputs in = { .activity = EMPTY_ACTIVITY };

	for (size_t i = args->before_dashes; i < args->operands.count; i++)
		words_add(&in.command, "%s", args->operands.at[i]);

	char *command = words_join(&in.command, " ");
	const int status = carry_out(&in, args, arg_value(args, "strace") ?: command);

	free(command);
	json_decref(in.host);
	words_free(&in.command);
	activity_free(&in.activity);
	prices_free(&in.prices);
	sides_free(&in.sides);
	return status;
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
	.options = { options, format_options }, .run = run);
