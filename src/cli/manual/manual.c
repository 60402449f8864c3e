#include "cli/command.h"

#include <string.h>

void manual_paragraphs(struct words *paragraphs, const struct command *command)
{
	const char *start = command->details ? command->details : "";

	while (*(start += strspn(start, "\n"))) {
		const char *end = strchrnul(start, '\n');

		while (*end && end[1] && end[1] != '\n' && (end[1] == ' ') == (*start == ' '))
			end = strchrnul(end + 1, '\n');
		words_add(paragraphs, "%.*s", (int)(end - start), start);
		start = end;
	}
}

static int run(const struct options *options)
{
	const char *what = options->operands.count == 1 ? options->operands.at[0] : "";

	if (!strcmp(what, "man")) {
		manual_print_man(stdout);
	} else if (!strcmp(what, "markdown")) {
		manual_print_markdown(stdout);
	} else if (!strcmp(what, "bash")) {
		manual_print_bash(stdout);
	} else {
		say("manual takes one of man, markdown and bash");
		return EXIT_USAGE;
	}
	return EXIT_DONE;
}

COMMAND(manual, .name = "manual", .operands = "man|markdown|bash",
	.details = "Prints the man page, the reference in docs/commands.md, or completion\n"
		   "for bash.",
	.order = 1000, .run = run);
