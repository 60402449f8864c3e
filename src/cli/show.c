#include "cli/output.h"
#include "report/document.h"
#include "result/store.h"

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
	if (document_load(&doc, args->operands.at[0], &err))
		return exit_with(EXIT_USAGE, &err);
	report_document(stdout, &doc, format);
	report_warnings(&doc);
	document_free(&doc);
	return EXIT_DONE;
}

COMMAND(show, .name = "show", .operands = "FILE", .summary = "Print a saved result",
	.details = "FILE is what `run -o` or `ab -o` saved, or - for standard input. Figures and\n"
		   "verdicts are computed anew from the saved rounds.",
	.order = 40, .options = { export_options }, .run = show);
