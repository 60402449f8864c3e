#include "analysis/attribution_boots.h"
#include "cli/guests.h"
#include "cli/hosts.h"
#include "cli/measure.h"
#include "cli/operands.h"
#include "cli/output.h"
#include "cli/own.h"
#include "cli/rows.h"
#include "cli/sides.h"
#include "plot/gnuplot.h"
#include "plot/kinds.h"
#include "report/document.h"
#include "report/json.h"
#include "run/greeting.h"
#include "run/survey.h"
#include "util/file.h"
#include "util/interrupt.h"

static int prepare(struct measurement *measurement, const struct args *args, struct error *err)
{
	if (arg_count(args, "host") > 1)
		return error_set(err, "attribute takes one --host");
	return sides_from_args(&measurement->plan, args, false, err)
		       ?: measurement_prepare(measurement, args, "core", err);
}

static int read_boots(struct measurement *measurement, const struct args *args, struct error *err)
{
	struct document *doc = &measurement->doc;
	struct sides sides;

	if (!args->operands.count || !is_directory(args->operands.at[0]))
		return error_set(
			err,
			"attribute needs --kernel IMAGE, --host DEST, or directories of boots");
	for (size_t i = 0; i < args->nr_given; i++)
		if (!text_lists("output format plot", args->given[i].name))
			return error_set(err,
					 "--%s is for measuring, and cannot go with directories",
					 args->given[i].name);
	if (measurement_choose_output(measurement, arg_value(args, "output"), err) ||
	    sides_load(&sides, &args->operands, err))
		return -1;

	const int ret = attribution_from_sides(doc, &sides, err);

	sides_free(&sides);
	return ret ?: measurement->output ? document_save(doc, measurement->output, err) : 0;
}

static int measure(struct measurement *measurement, const struct args *args)
{
	const struct plan *plan = &measurement->plan;
	struct error err;

	interrupt_catch();
	if (arg_count(args, "host"))
		say("first a boot to see the mitigations, and one or two to try each one's switch; "
		    "then about 15 for each that has one");

	const int ret = survey_mitigations(&measurement->plan);

	if (ret)
		return measurement_finish(measurement,
					  ret == SCHEDULE_REFUSED ? EXIT_USAGE : EXIT_FAILED);
	if (measurement_pace(measurement, args, &err))
		return measurement_finish(measurement, exit_with(EXIT_USAGE, &err));
	if (!arg_count(args, "host"))
		say("booting %zu guests together, %zu times", plan->nr_sides, plan->pace.rounds);
	measurement->doc.threshold = DEFAULT_THRESHOLD;
	return measurement_run(measurement);
}

static int draw(const struct document *doc, const char *path, struct error *err)
{
	struct sides sides;
	struct chart chart = { 0 };
	struct view view;

	sides_of_document(&sides, doc);
	view_init(&view, &sides, doc->threshold);

	const int ret =
		plot_chart(&chart, &plot_mitigations, &view, err) ?: chart_save(&chart, path, err);

	chart_free(&chart);
	view_free(&view);
	sides_free(&sides);
	return ret;
}

static int attribute(const struct args *args)
{
	const char *plot = arg_value(args, "plot");
	const bool boots = arg_count(args, "kernel") || arg_count(args, "host");
	struct measurement measurement = { 0 };
	const struct document *doc = &measurement.doc;
	enum format format;
	struct error err;
	int status;

	if (output_format(args, &format, &err) ||
	    (plot && (chart_check_path(plot, &err) || chart_check_gnuplot(plot, &err))) ||
	    (boots ? prepare(&measurement, args, &err) : read_boots(&measurement, args, &err)))
		status = exit_with(EXIT_USAGE, &err);
	else
		status = boots ? measure(&measurement, args) : EXIT_DONE;
	if (doc->nr_results) {
		report_warnings(doc);
		report_document(stdout, doc, format);
		if (plot && draw(doc, plot, &err))
			status = exit_with(EXIT_FAILED, &err);
	}
	measurement_free(&measurement);
	return status;
}

static const struct cli_option options[] = {
	{ "plot", "FILE", "also draw the costs as stacked bars: .svg, .png, .pdf or .txt", 0 },
	{ 0 },
};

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
	.options = { guest_options, host_options, reboot_options, options, measure_options,
		     format_options, pair_options, row_options, bench_options, command_options,
		     side_options, deadline_options },
	.run = attribute);
