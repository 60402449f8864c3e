#include "cli/cli.h"
#include "report/head.h"

#define MOST_WARNINGS 10

static void say_notices(const struct history_view *view)
{
	AUTO_NOTICES all = { 0 };
	AUTO_WORDS warnings = { 0 };

	history_notices(&all, view);
	notices_sentences(&warnings, &all, 1, false);
	for (size_t i = 0; i < warnings.count && i < MOST_WARNINGS; i++)
		say_warning("%s", warnings.at[i]);
	if (warnings.count > MOST_WARNINGS)
		say_warning("and %zu more, which --format json has",
			    warnings.count - MOST_WARNINGS);
}

static int run(const struct options *options)
{
	AUTO_HISTORY history = { 0 };
	AUTO_HISTORY_VIEW view = { 0 };
	struct error err;

	if (history_load(&history, &options->operands, &err) ||
	    history_open(&history, &view, options, &err))
		return exit_with(EXIT_USAGE, &err);
	report_print(stdout, &history_report, &view, option_format(options));
	say_left_out(view.nr_tracks, history.nr_tracks, option_format(options));
	say_notices(&view);
	return history_gate_status(options, &history);
}

COMMAND(history, .name = "history", .operands = "DIR",
	.summary = "Find the steps in a series of runs",
	.details = "Reads what 'run -o DIR/' or 'count -o DIR/' saved, in order of time, and\n"
		   "lists each step: the row, the first run after it, its size, and the\n"
		   "conditions that changed there. A step in time is judged against the\n"
		   "spread of the series. That takes 5 runs, and usually 2 after the step.\n"
		   "\n"
		   "  syscost run syscalls -o nightly/\n"
		   "  syscost history nightly/ --fail-on slower",
	.order = 55,
	.options = { OPT_FAIL_ON, OPT_IGNORE, OPT_THRESHOLD, OPT_RECENT, OPT_ACCEPT, OPT_FORMAT,
		     PICK_OPTIONS },
	.wordings = { { OPT_FAIL_ON,
			.help = "exit with status 1 while a recent step up has not come back down, "
				"or a row no longer works; for counts, --fail-on more" },
		      { OPT_THRESHOLD, .help = "the smallest step that matters; the default is 1%, "
					       "and 0 for counts" } },
	.run = run);
