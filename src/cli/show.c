#include "cli/output.h"
#include "import/load.h"
#include "report/document.h"
#include "report/unixbench-format.h"
#include "util/file.h"

#include <string.h>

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
	if (output_check(format, doc.results[0].counted, &err) ||
	    (format == FORMAT_UNIXBENCH && !unixbench_applies(&doc) &&
	     error_set(&err, UNIXBENCH_NEEDS_ROWS))) {
		document_free(&doc);
		return exit_with(EXIT_USAGE, &err);
	}
	report_document(stdout, &doc, format);
	report_warnings(&doc);
	document_free(&doc);
	return EXIT_DONE;
}

COMMAND(show, .name = "show", .operands = "FILE",
	.summary = "Print a saved result or a UnixBench report",
	.details = "FILE is what -o saved, a text that holds a UnixBench report, or - for\n"
		   "standard input. Figures and verdicts are computed anew from the saved\n"
		   "rounds. With --format json, a report is converted.",
	.order = 40, .options = { export_options }, .run = show);
