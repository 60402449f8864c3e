#include "cli/command.h"

#include <math.h>

extern const struct command *const __start_syscost_commands[] __attribute__((weak));
extern const struct command *const __stop_syscost_commands[] __attribute__((weak));

static int by_order(const void *a, const void *b)
{
	return (*(const struct command *const *)a)->order -
	       (*(const struct command *const *)b)->order;
}

const struct command *const *commands_all(void)
{
	static const struct command **sorted;
	size_t count = 0;

	if (sorted)
		return sorted;
	for (const struct command *const *at = __start_syscost_commands;
	     at != __stop_syscost_commands; at++)
		*PUSH(sorted, count) = *at;
	*PUSH(sorted, count) = NULL;
	qsort(sorted, count - 1, sizeof(const struct command *), by_order);
	return sorted;
}

/* A format that the command lacks is an empty choice, so that the others keep their places. */
static void offer_formats(struct option_entry *option, const struct command *command)
{
	static const char *choices[NR_FORMATS + 1];
	static char help[256];
	const unsigned int offered = command->formats | (WITH_FORMAT(COMMIT) - 1);
	int length = 0;

	for (unsigned int i = 0; i < NR_FORMATS; i++) {
		choices[i] = offered >> i & 1 ? formats[i].name : "";
		if (*choices[i])
			length += snprintf(help + length, sizeof(help) - (size_t)length,
					   formats[i].aside ? "%s%s (%s)" : "%s%s",
					   !i		      ? ""
					   : offered >> i > 1 ? ", "
							      : " or ",
					   formats[i].name, formats[i].aside);
	}
	option->choices = choices;
	option->help = help;
}

const struct option_entry *command_option(const struct command *command, enum option_id id)
{
	static struct option_entry option;

	option = option_table[id];
	if (id == OPT_FORMAT)
		offer_formats(&option, command);
	for (const struct wording *at = command->wordings; at < command->wordings + MAX_WORDINGS;
	     at++) {
		if (at->id == id) {
			option.help = at->help;
			option.value = at->value ?: option.value;
			option.letter = (char)(at->letter ?: option.letter);
		}
	}
	return &option;
}

enum format option_format(const struct options *options)
{
	return (enum format)fmax(option_number(options, OPT_FORMAT), FORMAT_TABLE);
}

int exit_with(int status, const struct error *err)
{
	say("%s", err->text);
	return status;
}

const struct command *command_named(const char *name)
{
	const struct command *const *at = commands_all();

	while (*at && !text_is((*at)->name, name))
		at++;
	return *at;
}
