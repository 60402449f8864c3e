#include "cli/command.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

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

/* word is "--name" or "-x", without any value. */
static const struct cli_option *find_option(const struct command *command, const char *word,
					    struct error *err)
{
	struct words names = { 0 };
	const struct cli_option *found = NULL;

	for (size_t i = 0; i < MAX_OPTION_TABLES && command->options[i]; i++) {
		for (const struct cli_option *option = command->options[i]; option->name;
		     option++) {
			if (word[1] == '-' ? !strcmp(word + 2, option->name)
					   : word[1] == option->letter)
				found = option;
			words_add(&names, "--%s", option->name);
		}
	}

	const char *nearest = words_nearest(&names, word);

	if (!found && nearest)
		error_format(err, "%s has no option %s; did you mean %s?", command->name, word,
			     nearest);
	else if (!found)
		error_format(err, "%s has no option %s; see 'syscost %s --help'", command->name,
			     word, command->name);
	words_free(&names);
	return found;
}

/* Returns how many words the option took. Abbreviations would break as options are added. */
static int parse_option(struct args *args, const char *word, const char *next, struct error *err)
{
	const bool is_long = word[1] == '-';
	const size_t length = is_long ? strcspn(word, "=") : 2;
	const char *attached = word[length] ? word + length + is_long : NULL;
	char *name = xstrndup(word, length);
	const struct cli_option *option = find_option(args->command, name, err);

	free(name);
	if (!option)
		return -1;
	if (!option->value && attached)
		return error_set(err, "--%s takes no value", option->name);
	if (option->value && !attached && !next)
		return error_set(err, "--%s needs a value: %s", option->name, option->value);

	const bool takes_next = option->value && !attached;

	*PUSH(args->given, args->nr_given) =
		(struct given_option){ option->name, takes_next ? next : attached };
	return 1 + takes_next;
}

int args_parse(struct args *args, const struct command *command, int argc, char *const *argv,
	       struct error *err)
{
	int i = 0;

	*args = (struct args){ .command = command };
	while (i < argc && strcmp(argv[i], "--")) {
		if (argv[i][0] != '-' || !argv[i][1]) {
			words_add(&args->operands, "%s", argv[i++]);
			continue;
		}

		const int taken =
			parse_option(args, argv[i], i + 1 < argc ? argv[i + 1] : NULL, err);

		if (taken < 0)
			return -1;
		i += taken;
	}
	args->before_dashes = args->operands.count;
	while (++i < argc)
		words_add(&args->operands, "%s", argv[i]);
	if (args->operands.count && !command->operands)
		return error_set(err, "%s takes no argument, but got '%s'", command->name,
				 args->operands.at[0]);
	return 0;
}

void args_free(struct args *args)
{
	words_free(&args->operands);
	free(args->given);
}

size_t arg_count(const struct args *args, const char *name)
{
	size_t count = 0;

	for (size_t i = 0; i < args->nr_given; i++)
		count += !strcmp(args->given[i].name, name);
	return count;
}

const char *arg_nth(const struct args *args, const char *name, size_t nth)
{
	for (size_t i = 0; i < args->nr_given; i++)
		if (!strcmp(args->given[i].name, name) && !nth--)
			return args->given[i].value;
	return NULL;
}

const char *arg_value(const struct args *args, const char *name)
{
	const size_t count = arg_count(args, name);

	return count ? arg_nth(args, name, count - 1) : NULL;
}

int arg_integer(const struct args *args, const char *name, long min, long max, long *value,
		struct error *err)
{
	const char *text = arg_value(args, name);
	char *end;

	if (!text)
		return 0;
	errno = 0;
	*value = strtol(text, &end, 10);
	if (errno || end == text || *end || *value < min || *value > max)
		return error_set(err, "--%s takes a whole number from %ld to %ld, not '%s'", name,
				 min, max, text);
	return 0;
}

int arg_real(const struct args *args, const char *name, double min, double max, double *value,
	     struct error *err)
{
	const char *text = arg_value(args, name);
	char *end;

	if (!text)
		return 0;
	*value = strtod(text, &end);
	if (end == text || *end || !(*value >= min && *value <= max))
		return error_set(err, "--%s takes a number from %g to %g, not '%s'", name, min, max,
				 text);
	return 0;
}

int exit_with(int status, const struct error *err)
{
	say("%s", err->text);
	return status;
}
