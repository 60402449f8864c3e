#include "cli/manual/manual.h"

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

static char *without_asides(const char *text)
{
	char *plain = xstrdup(text), *to = plain;
	int depth = 0;

	for (const char *c = text; *c; c++) {
		depth += *c == '(';
		if (depth <= 0)
			*to++ = *c;
		depth -= *c == ')';
	}
	*to = '\0';
	return plain;
}

/* Whether the clause reads "a, b or c"; if so, the words are added. */
static bool read_choices(struct words *choices, char *clause)
{
	char *last = strstr(clause, " or ");
	struct words items = { 0 };

	if (!last)
		return false;
	memset(last, ',', strlen(" or "));
	words_split(&items, clause, ",");
	words_split(choices, clause, ", ");

	bool is_list = !clause[strspn(clause, "abcdefghijklmnopqrstuvwxyz0123456789-, ")];
	size_t filled = 0;

	for (size_t i = 0; i < items.count; i++)
		filled += items.at[i][strspn(items.at[i], " ")] != '\0';
	is_list = is_list && filled == choices->count;
	if (!is_list)
		words_free(choices);
	words_free(&items);
	return is_list;
}

/* An option's choices are those that its help lists. */
static void print_choices(FILE *out, const struct cli_option *option)
{
	struct words clauses = { 0 }, choices = { 0 };
	char *help = without_asides(option->help);

	words_split(&clauses, help, ":;");
	for (size_t i = 0; i < clauses.count; i++) {
		if (!read_choices(&choices, clauses.at[i]))
			continue;

		char *list = words_join(&choices, " ");

		fprintf(out, "\t\tif [[ $previous == --%s ]]; then choices='%s'; fi\n",
			option->name, list);
		free(list);
		words_free(&choices);
	}
	words_free(&clauses);
	free(help);
}

static void print_command(FILE *out, const struct command *command)
{
	const struct cli_option **options = manual_options(command);

	fprintf(out, "\t%s)\n\t\toptions='", command->name);
	for (size_t i = 0; options[i]; i++)
		fprintf(out, " --%s", options[i]->name);
	fputs("'\n\t\ttakes_value='", out);
	for (size_t i = 0; options[i]; i++) {
		if (options[i]->value)
			fprintf(out, " --%s", options[i]->name);
		if (options[i]->value && options[i]->letter)
			fprintf(out, " -%c", options[i]->letter);
	}
	fputs("'\n", out);
	for (size_t i = 0; options[i]; i++) {
		if (options[i]->value && !strcmp(options[i]->value, "PATTERN"))
			fprintf(out, "\t\tif [[ $previous == --%s ]]; then choices=$patterns; fi\n",
				options[i]->name);
		else if (options[i]->value)
			print_choices(out, options[i]);
	}
	if (command->operands &&
	    (strstr(command->operands, "PATTERN") || strstr(command->operands, "NAME")))
		fputs("\t\toperands=$patterns\n", out);
	fputs("\t\t;;\n", out);
	free(options);
}

static void print_patterns(FILE *out)
{
	struct words all = { 0 }, distinct = { 0 };

	registry_patterns(&all);
	for (size_t i = 0; i < all.count; i++)
		words_add_once(&distinct, all.at[i]);

	char *list = words_take(&distinct, "\n\t\t");

	fprintf(out, "\tlocal patterns='%s'\n", list);
	free(list);
	words_free(&all);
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
