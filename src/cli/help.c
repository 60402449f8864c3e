/* --help, from the commands' own descriptions. */
#include "cli/command.h"

#include <string.h>

#define HELP_COLUMN 24
#define HELP_WIDTH 72

void help_print_overview(FILE *out)
{
	fputs("syscost: what each system call costs, and whether that changed\n\n"
	      "usage: syscost COMMAND [OPTION...] [ARGUMENT...]\n\n",
	      out);
	for (const struct command *const *at = commands_all(); *at; at++)
		if ((*at)->summary)
			fprintf(out, "  %-11s%s\n", (*at)->name, (*at)->summary);
	fputs("\nStart with 'syscost try' in a kernel's tree, or 'syscost run' anywhere.\n"
	      "'syscost COMMAND --help' gives the options.\n",
	      out);
}

static void print_option(FILE *out, const struct option_entry *option)
{
	AUTO_WORDS words = { 0 };
	int column = option->letter ? fprintf(out, "  -%c, ", option->letter) : fprintf(out, "  ");

	column += fprintf(out, "--%s %s", option->name, option->value ? option->value : "");
	words_split(&words, option->help, " ");
	for (size_t i = 0; i < words.count; i++) {
		if (column + 1 + (int)strlen(words.at[i]) > HELP_WIDTH) {
			fputc('\n', out);
			column = 0;
		}
		column += fprintf(out, "%*s%s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "",
				  words.at[i]);
	}
	fputc('\n', out);
}

void help_print_command(FILE *out, const struct command *command)
{
	const struct option_entry *option;

	fprintf(out, "usage: syscost %s [OPTION...]%s%s\n\n", command->name,
		command->operands ? " " : "", command->operands ? command->operands : "");
	if (command->details)
		fprintf(out, "%s\n\n", command->details);
	for_each_option(option, command)
		print_option(out, option);
}
