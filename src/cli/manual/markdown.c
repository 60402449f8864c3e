#include "cli/manual/manual.h"

#include "report/text.h"

#include <stdlib.h>

static void print_option(FILE *out, const struct cli_option *option)
{
	char *help = text_markdown(option->help);

	fputs("| `", out);
	if (option->letter)
		fprintf(out, "-%c`, `", option->letter);
	fprintf(out, "--%s%s", option->name, option->value ? " " : "");
	for (const char *c = option->value; c && *c; c++)
		fprintf(out, "%s%c", *c == '|' ? "\\" : "", *c);
	fprintf(out, "` | %s |\n", help);
	free(help);
}

static void print_command(FILE *out, const struct command *command)
{
	const struct cli_option **options = manual_options(command);
	struct words paragraphs = { 0 };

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
			note_print(out, FORMAT_MARKDOWN, "%s", paragraphs.at[i]);
	if (options[0])
		fputs("| option | meaning |\n|---|---|\n", out);
	for (size_t i = 0; options[i]; i++)
		print_option(out, options[i]);
	words_free(&paragraphs);
	free(options);
}

void manual_print_markdown(FILE *out)
{
	fputs("| command | what it does |\n|---|---|\n", out);
	for (const struct command *const *at = commands_all(); *at; at++) {
		char *summary = (*at)->summary ? text_markdown((*at)->summary) : NULL;

		if (summary)
			fprintf(out, "| [`%s`](#%s) | %s |\n", (*at)->name, (*at)->name, summary);
		free(summary);
	}
	for (const struct command *const *at = commands_all(); *at; at++) {
		if ((*at)->summary) {
			fputc('\n', out);
			print_command(out, *at);
		}
	}
}
