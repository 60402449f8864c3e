#include "cli/output.h"
#include "cli/pick.h"
#include "import/load.h"
#include "report/document.h"
#include "report/unixbench-format.h"
#include "util/file.h"

#include <string.h>

static int show_document(const struct document *doc, const struct args *args, enum format format)
{
	struct sides sides;
	struct error err;
	struct pick pick;

	if (output_check(format, doc->results[0].counted, &err) ||
	    output_check_sides(format, doc->nr_results, &err) ||
	    (format == FORMAT_UNIXBENCH && !unixbench_applies(doc) &&
	     error_set(&err, UNIXBENCH_NEEDS_ROWS)))
		return exit_with(EXIT_USAGE, &err);
	sides_of_document(&sides, doc);

	const int ret = pick_from_sides(&pick, args, &sides, &err);

	sides_free(&sides);
	if (ret)
		return exit_with(EXIT_USAGE, &err);
	report_picked(stdout, doc, &pick, format);
	report_warnings(doc);
	pick_free(&pick);
	return EXIT_DONE;
}

static int show(const struct args *args)
{
	struct document doc;
	enum format format;
	struct error err;

	if (output_format(args, &format, &err))
		return exit_with(EXIT_USAGE, &err);
	if (args->operands.count != 1) {
		say("show takes one result file, or - for standard input%s",
		    args->operands.count ? "; for several, use 'syscost compare'" : "");
		return EXIT_USAGE;
	}
	if (strcmp(args->operands.at[0], "-") && is_directory(args->operands.at[0])) {
		say("%s is a directory: name one of its files, or set it against another with "
		    "'syscost compare'",
		    args->operands.at[0]);
		return EXIT_USAGE;
	}
	if (document_load(&doc, args->operands.at[0], &err))
		return exit_with(EXIT_USAGE, &err);

	const int status = show_document(&doc, args, format);

	document_free(&doc);
	return status;
}

COMMAND(show, .name = "show", .operands = "FILE",
	.summary = "Print a saved result or a UnixBench report",
	.details = "FILE is what -o saved, a text that holds a UnixBench report, or - for\n"
		   "standard input. Figures and verdicts are computed anew from the saved\n"
		   "rounds. With --format json, a report is converted.",
	.order = 40, .options = { show_format_options, pick_options }, .run = show);
