#include "cli/command.h"

#include "worker/registry.h"

#include <stdlib.h>
#include <string.h>

/* bash breaks words at '=', which names have, so the word is taken from the line itself. */
static const char logic[] =
	"_syscost() {\n"
	"\tlocal line=${COMP_LINE:0:COMP_POINT} typed options='' choices='' offer=''\n"
	"\tlocal word=${line##*[[:space:]]} operands='' takes_value=''\n"
	"\tread -ra typed <<<\"${line%\"$word\"}\"\n"
	"\tlocal command=${typed[1]-} previous=${typed[${#typed[@]} - 1]}\n"
	"\tif [[ $word == --*=* ]]; then previous=${word%%=*} word=${word#*=}; fi\n"
	"\t_syscost_describe\n"
	"\tif [[ \" $takes_value \" == *\" $previous \"* ]]; then\n"
	"\t\toffer=$choices\n"
	"\telif [[ $word == -* ]]; then\n"
	"\t\toffer=\"$options --help\"\n"
	"\telse\n"
	"\t\toffer=$operands\n"
	"\tfi\n"
	"\tCOMPREPLY=()\n"
	"\tlocal candidate done=${word%\"${word##*=}\"}\n"
	"\t[[ ${COMP_WORDBREAKS-=} == *=* ]] || done=\n"
	"\tfor candidate in $offer; do\n"
	"\t\tif [[ $candidate == \"$word\"* ]]; then COMPREPLY+=(\"${candidate#\"$done\"}\"); fi\n"
	"\tdone\n"
	"}\n"
	"complete -o default -F _syscost syscost syscost-static\n";

static void print_choices(FILE *out, const struct option_entry *option)
{
	struct words choices = { 0 };

	for (size_t i = 0; option->choices && option->choices[i]; i++)
		if (*option->choices[i])
			words_add(&choices, "%s", option->choices[i]);

	AUTO_FREE char *list = words_take(&choices, " ");

	if (*list)
		fprintf(out, "\t\tif [[ $previous == --%s ]]; then choices='%s'; fi\n",
			option->name, list);
	if (option->traits & TAKES_PATTERN)
		fprintf(out, "\t\tif [[ $previous == --%s ]]; then choices=$patterns; fi\n",
			option->name);
}

static void print_command(FILE *out, const struct command *command)
{
	const struct option_entry *option;

	fprintf(out, "\t%s)\n\t\toptions='", command->name);
	for_each_option(option, command)
		fprintf(out, " --%s", option->name);
	fputs("'\n\t\ttakes_value='", out);
	for_each_option(option, command) {
		if (option->value)
			fprintf(out, " --%s", option->name);
		if (option->value && option->letter)
			fprintf(out, " -%c", option->letter);
	}
	fputs("'\n", out);
	for_each_option(option, command)
		print_choices(out, option);
	if (command->takes_patterns)
		fputs("\t\toperands=$patterns\n", out);
	fputs("\t\t;;\n", out);
}

static void print_patterns(FILE *out)
{
	AUTO_WORDS all = { 0 }, distinct = { 0 };

	registry_patterns(&all);
	for (size_t i = 0; i < all.count; i++)
		words_add_once(&distinct, all.at[i]);

	AUTO_FREE char *list = words_take(&distinct, "\n\t\t");

	fprintf(out, "\tlocal patterns='%s'\n", list);
}

void manual_print_bash(FILE *out)
{
	fputs("# shellcheck shell=bash\n# Completion for syscost, from 'syscost manual bash'.\n\n"
	      "_syscost_describe() {\n",
	      out);
	print_patterns(out);
	fputs("\tcase $command in\n\t'' | help)\n\t\toptions=--version operands='", out);
	for (const struct command *const *at = commands_all(); *at; at++)
		if ((*at)->summary)
			fprintf(out, " %s", (*at)->name);
	fputs("'\n\t\t;;\n", out);
	for (const struct command *const *at = commands_all(); *at; at++)
		if ((*at)->summary)
			print_command(out, *at);
	fprintf(out, "\tesac\n}\n\n%s", logic);
}
