/* The one pass over a command line, and what can be asked of its result. */
#include "cli/command.h"

#include <math.h>
#include <string.h>

/* word is "--name" or "-x", without any value. */
static enum option_id find_option(const struct command *command, const char *word,
				  struct error *err)
{
	AUTO_WORDS names = { 0 };

	for (const enum option_id *id = command->options; *id; id++) {
		const struct option_entry *option = command_option(command, *id);

		if (word[1] == '-' ? !strcmp(word + 2, option->name) : word[1] == option->letter)
			return *id;
		words_add(&names, "--%s", option->name);
	}

	const char *nearest = words_nearest(&names, word);

	if (nearest)
		error_format(err, "%s has no option %s; did you mean %s?", command->name, word,
			     nearest);
	else
		error_format(err, "%s has no option %s; see 'syscost %s --help'", command->name,
			     word, command->name);
	return OPT_NONE;
}

/* Moves *at past the option and its value. Abbreviations would break as options are added. */
static int parse_option(struct options *options, char *const **at, char *const *end,
			struct error *err)
{
	const char *word = *(*at)++;
	const bool is_long = word[1] == '-';
	const size_t length = is_long ? strcspn(word, "=") : 2;
	AUTO_FREE char *name = xstrndup(word, length);
	struct given_option given = { find_option(options->command, name, err),
				      word[length] ? word + length + is_long : NULL, NAN };

	options->bisecting |= text_starts(word, "--bisect");
	if (!given.id)
		return -1;

	const struct option_entry *option = command_option(options->command, given.id);

	if (!option->value && given.text)
		return error_set(err, "--%s takes no value", option->name);
	if (option->value && !given.text && *at == end)
		return error_set(err, "--%s needs a value: %s", option->name, option->value);
	if (option->value && !given.text)
		given.text = *(*at)++;
	if (option->parse && option->parse(option, given.text, &given.number, err))
		return -1;
	*PUSH(options->given, options->nr_given) = given;
	return 0;
}

/* It goes on after the first error, since --bisect decides the exit status of that too. */
int options_parse(struct options *options, const struct command *command, int argc,
		  char *const *argv, struct error *err)
{
	char *const *end = argv + argc;
	struct error later;
	int ret = 0;

	*options = (struct options){ .command = command };
	while (argv < end && strcmp(*argv, "--")) {
		if (**argv != '-' || !(*argv)[1])
			words_add(&options->operands, "%s", *argv++);
		else if (parse_option(options, &argv, end, ret ? &later : err))
			ret = -1;
	}
	options->before_dashes = options->operands.count;
	while (argv + 1 < end)
		words_add(&options->operands, "%s", *++argv);
	if (!ret && options->operands.count && !command->operands)
		return error_set(err, "%s takes no argument, but got '%s'", command->name,
				 options->operands.at[0]);
	return ret;
}

void options_free(struct options *options)
{
	words_free(&options->operands);
	free(options->given);
}

size_t option_given(const struct options *options, enum option_id id)
{
	size_t count = 0;

	for (size_t i = 0; i < options->nr_given; i++)
		count += options->given[i].id == id;
	return count;
}

enum option_id option_with(const struct options *options, unsigned int traits)
{
	for (size_t i = 0; i < options->nr_given; i++)
		if (option_table[options->given[i].id].traits & traits)
			return options->given[i].id;
	return OPT_NONE;
}

/* Past the last that was given, it is the usual one. */
static struct given_option nth_value(const struct options *options, enum option_id id, size_t nth)
{
	const struct option_entry *option = &option_table[id];
	struct given_option usual = { id, option->usual, NAN };
	struct error ignored;

	for (size_t i = 0; i < options->nr_given; i++)
		if (options->given[i].id == id && !nth--)
			return options->given[i];
	if (usual.text && option->parse)
		option->parse(option, usual.text, &usual.number, &ignored);
	return usual;
}

const char *option_nth(const struct options *options, enum option_id id, size_t nth)
{
	return nth_value(options, id, nth).text;
}

const char *option_text(const struct options *options, enum option_id id)
{
	return nth_value(options, id, option_given(options, id) - 1).text;
}

double option_number(const struct options *options, enum option_id id)
{
	return nth_value(options, id, option_given(options, id) - 1).number;
}

const char *side_text(const struct options *options, enum option_id id, size_t side)
{
	return nth_value(options, id, option_given(options, id) > 1 ? side : 0).text;
}

double side_number(const struct options *options, enum option_id id, size_t side)
{
	return nth_value(options, id, option_given(options, id) > 1 ? side : 0).number;
}
