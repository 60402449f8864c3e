#include "analysis/attribution.h"
#include "cli/cli.h"
#include "plot/plot.h"
#include "run/round.h"
#include "run/scheduler.h"
#include "util/file.h"
#include "util/spawn.h"

static int prepare(struct measurement *measurement, const struct options *options,
		   struct error *err)
{
	if (option_given(options, OPT_HOST) > 1)
		return error_set(err, "attribute takes one --host");
	return sides_from_options(&measurement->plan, options, false, err)
		       ?: measurement_prepare(measurement, options, "core", err);
}

static int read_boots(struct measurement *measurement, const struct options *options,
		      struct error *err)
{
	AUTO_SIDES sides = { 0 };

	if (!options->operands.count || !is_directory(options->operands.at[0]))
		return error_set(
			err,
			"attribute needs --kernel IMAGE, --host DEST, or directories of boots");
	for (size_t i = 0; i < options->nr_given; i++) {
		const struct option_entry *option = &option_table[options->given[i].id];

		if (!(option->traits & SHAPES_OUTPUT))
			return error_set(err,
					 "--%s is for measuring, and cannot go with directories",
					 option->name);
	}
	return measurement_choose_output(measurement, option_text(options, OPT_OUTPUT), err) ||
	       sides_load(&sides, &options->operands, err) ||
	       attribution_from_sides(&measurement->doc, &sides, err) ||
	       measurement_save(measurement, err);
}

static int measure(struct measurement *measurement, const struct options *options)
{
	const struct plan *plan = &measurement->plan;
	struct error err;

	interrupt_catch();
	if (option_given(options, OPT_HOST))
		say("first a boot to see the mitigations, and one or two to try each one's switch; "
		    "then about 15 for each that has one");

	const int ret = survey_mitigations(&measurement->plan);

	if (ret)
		return measurement_finish(measurement,
					  ret == SCHEDULE_REFUSED ? EXIT_USAGE : EXIT_FAILED);
	if (measurement_pace(measurement, options, &err))
		return measurement_finish(measurement, exit_with(EXIT_USAGE, &err));
	if (!option_given(options, OPT_HOST))
		say("booting %zu guests together, %zu times", plan->nr_sides, plan->pace.rounds);
	measurement->doc.threshold = DEFAULT_THRESHOLD;
	return measurement_run(measurement);
}

static int attribute(const struct options *options)
{
	const char *plot = option_text(options, OPT_PLOT);
	const bool boots = option_given(options, OPT_KERNEL) || option_given(options, OPT_HOST);
	AUTO_MEASUREMENT measurement = { 0 };
	AUTO_CHART chart = { 0 };
	struct error err;
	int status;

	if ((plot && (chart_check_path(plot, &err) || chart_check_gnuplot(plot, &err))) ||
	    (boots ? prepare : read_boots)(&measurement, options, &err))
		status = exit_with(EXIT_USAGE, &err);
	else
		status = boots ? measure(&measurement, options) : EXIT_DONE;
	status = measurement_conclude(&measurement, options, &(struct pick){ 0 }, status);
	if (plot && measurement.view.sides &&
	    (plot_chart(&chart, &plot_mitigations, &measurement.view, &err) ||
	     chart_save(&chart, plot, &err)))
		return exit_with(EXIT_FAILED, &err);
	return status;
}

COMMAND(attribute, .name = "attribute", .operands = "[PATTERN... | DIR...]",
	.summary = "Find what each mitigation costs",
	.details = "Boots the kernel to see which mitigations are active, and checks what\n"
		   "switches each off. Then compares the default with each one off alone,\n"
		   "and with all off:\n\n"
		   "  syscost attribute --kernel bzImage syscall/getpid --plot costs.svg\n"
		   "  syscost attribute --host box --reboot\n\n"
		   "Directories of boots that you made yourself, one for each of those\n"
		   "cases, do too. show and plot read the file that -o saves.",
	.order = 25,
	.options = { GUEST_OPTIONS, HOST_OPTIONS, REBOOT_OPTIONS, OPT_PLOT, RESULT_OPTIONS,
		     OPT_FORMAT, OPT_PAIRS, ROW_OPTIONS, SIDE_OPTIONS, OPT_TIMEOUT },
	.takes_patterns = true, .run = attribute);
