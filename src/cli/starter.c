#include "cli/command.h"
#include "util/file.h"

static int starter(const struct options *options)
{
	(void)options;
	fputs(embedded_find("starter")->start, stdout);
	return EXIT_DONE;
}

COMMAND(starter, .name = "starter", .order = 84,
	.summary = "Print a benchmark file to start your own from",
	.details = "Prints a small benchmark in C, for --bench:\n\n"
		   "  syscost starter >mine.c\n"
		   "  syscost run --bench mine.c",
	.run = starter);
