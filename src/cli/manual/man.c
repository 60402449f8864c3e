#include "cli/command.h"

#include <stdlib.h>
#include <string.h>

/* Keeps roff from obeying a line, or from turning what is to be typed into typography. */
static void print_text(FILE *out, const char *text)
{
	for (const char *c = text; *c; c++) {
		if (*c == '.' && (c == text || c[-1] == '\n'))
			fputs("\\&", out);
		if (*c == '\\' || *c == '-' || *c == '\'')
			fputs(*c == '\\' ? "\\e" : *c == '-' ? "\\-" : "\\(aq", out);
		else
			fputc(*c, out);
	}
}

static void print_line(FILE *out, const char *before, const char *text, const char *after)
{
	fputs(before, out);
	print_text(out, text ? text : "");
	fputs(after, out);
}

static void print_option(FILE *out, const struct option_entry *option)
{
	fputs(".TP\n", out);
	if (option->letter)
		fprintf(out, "\\fB\\-%c\\fR, ", option->letter);
	print_line(out, "\\fB\\-\\-", option->name, "\\fR");
	if (option->value)
		print_line(out, " \\fI", option->value, "\\fR");
	print_line(out, "\n", option->help, "\n");
}

static void print_command(FILE *out, const struct command *command)
{
	const struct option_entry *option;
	AUTO_WORDS paragraphs = { 0 };

	print_line(out, ".SS \"syscost ", command->name, command->operands ? " " : "");
	print_line(out, "", command->operands, "\"\n");
	print_line(out, "", command->summary, "\n");
	manual_paragraphs(&paragraphs, command);
	for (size_t i = 0; i < paragraphs.count; i++) {
		const bool as_is = paragraphs.at[i][0] == ' ';

		print_line(out, as_is ? ".PP\n.nf\n" : ".PP\n", paragraphs.at[i],
			   as_is ? "\n.fi\n" : "\n");
	}
	for_each_option(option, command)
		print_option(out, option);
}

void manual_print_man(FILE *out)
{
	fputs(".TH SYSCOST 1 \"\" \"syscost " SYSCOST_VERSION "\" \"User Commands\"\n"
	      ".nh\n.ad l\n"
	      ".SH NAME\n"
	      "syscost \\- what each system call costs, and whether that changed\n"
	      ".SH SYNOPSIS\n"
	      "\\fBsyscost\\fR \\fICOMMAND\\fR [\\fIOPTION\\fR...] [\\fIARGUMENT\\fR...]\n"
	      ".SH DESCRIPTION\n"
	      "syscost times system calls on x86_64 Linux, records the CPU and its mitigations,\n"
	      "and compares kernels and settings. Start with \\fBsyscost try\\fR in a\n"
	      "kernel's git tree, or with \\fBsyscost run\\fR anywhere.\n"
	      "Data goes to standard output, and progress and warnings to standard error.\n"
	      ".SH COMMANDS\n",
	      out);
	for (const struct command *const *at = commands_all(); *at; at++)
		if ((*at)->summary)
			print_command(out, *at);
	fputs(".SH \"EXIT STATUS\"\n"
	      "0 when done, 1 when something failed, 2 for bad usage or unreadable input.\n"
	      ".SH \"SEE ALSO\"\n"
	      "The manual in share/doc/syscost: README.md, and then walkthrough.md.\n"
	      ".PP\n"
	      "\\fBgnuplot\\fR(1), \\fBperf\\-bench\\fR(1), \\fBsyscalls\\fR(2)\n",
	      out);
}
