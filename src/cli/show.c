#include "cli/cli.h"
#include "import/import.h"
#include "util/file.h"

#include <math.h>
#include <string.h>

static int check_operand(const struct words *operands, struct error *err)
{
	if (operands->count != 1)
		return error_set(err, "show takes one result file, or - for standard input%s",
				 operands->count ? "; for several, use 'syscost compare'" : "");
	if (strcmp(operands->at[0], "-") && is_directory(operands->at[0]))
		return error_set(err,
				 "%s is a directory: name one of its files, or set it against "
				 "another with 'syscost compare'",
				 operands->at[0]);
	return 0;
}

static int show(const struct options *options)
{
	const enum format format = option_format(options);
	AUTO(document_free) struct document doc = { 0 };
	AUTO_SIDES sides = { 0 };
	AUTO_PICK pick = { 0 };
	AUTO_VIEW view = { 0 };
	struct error err;

	if (check_operand(&options->operands, &err) ||
	    document_load(&doc, options->operands.at[0], &err) ||
	    format_check(format, result_metric(doc.results), doc.nr_results, &err) ||
	    (format == FORMAT_UNIXBENCH && !unixbench_applies(&doc) &&
	     error_set(&err, UNIXBENCH_NEEDS_ROWS)))
		return exit_with(EXIT_USAGE, &err);
	sides_of_document(&sides, &doc);
	if (pick_from_sides(&pick, options, &sides, &err))
		return exit_with(EXIT_USAGE, &err);
	view_init(&view, &sides, NAN);
	if (report_view(stdout, &view, &pick, format, &err))
		return exit_with(EXIT_USAGE, &err);
	view_say_notices(&view);
	return EXIT_DONE;
}

COMMAND(show, .name = "show", .operands = "FILE",
	.summary = "Print a saved result or a UnixBench report",
	.details = "FILE is what -o saved, a text that holds a UnixBench report, or - for\n"
		   "standard input. Figures and verdicts are computed anew from the saved\n"
		   "rounds. With --format json, a report is converted.",
	.order = 40, .options = { OPT_FORMAT, PICK_OPTIONS, COUNT_OPTIONS },
	.formats = WITH_FORMAT(COMMIT) | TIME_EXPORTS | COUNT_EXPORTS, .run = show);
