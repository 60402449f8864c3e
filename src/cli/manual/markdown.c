#include "cli/command.h"

#include "report/blocks/text.h"

#include <stdlib.h>

static void print_option(FILE *out, const struct option_entry *option)
{
	AUTO_FREE char *help = text_markdown(option->help);

	fputs("| `", out);
	if (option->letter)
		fprintf(out, "-%c`, `", option->letter);
	fprintf(out, "--%s%s", option->name, option->value ? " " : "");
	for (const char *c = option->value; c && *c; c++)
		fprintf(out, "%s%c", *c == '|' ? "\\" : "", *c);
	fprintf(out, "` | %s |\n", help);
}

static void print_paragraph(FILE *out, const char *text)
{
	AUTO_FREE char *escaped = text_markdown(text);

	fprintf(out, "%s\n\n", escaped);
}

static void print_command(FILE *out, const struct command *command)
{
	const struct option_entry *option;
	AUTO_WORDS paragraphs = { 0 };

	fprintf(out, "## %s\n\n```\nsyscost %s [OPTION...]%s%s\n```\n\n", command->name,
		command->name, command->operands ? " " : "",
		command->operands ? command->operands : "");
	manual_paragraphs(&paragraphs, command);
	if (!paragraphs.count)
		words_add(&paragraphs, "%s", command->summary);
	for (size_t i = 0; i < paragraphs.count; i++)
		if (paragraphs.at[i][0] == ' ')
			fprintf(out, "```\n%s\n```\n\n", paragraphs.at[i]);
		else
			print_paragraph(out, paragraphs.at[i]);
	if (command->options[0])
		fputs("| option | meaning |\n|---|---|\n", out);
	for_each_option(option, command)
		print_option(out, option);
}

void manual_print_markdown(FILE *out)
{
	fputs("| command | what it does |\n|---|---|\n", out);
	for (const struct command *const *at = commands_all(); *at; at++) {
		AUTO_FREE char *summary = (*at)->summary ? text_markdown((*at)->summary) : NULL;

		if (summary)
			fprintf(out, "| [`%s`](#%s) | %s |\n", (*at)->name, (*at)->name, summary);
	}
	for (const struct command *const *at = commands_all(); *at; at++) {
		if ((*at)->summary) {
			fputc('\n', out);
			print_command(out, *at);
		}
	}
}
