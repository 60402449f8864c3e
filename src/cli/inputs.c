/* Keeps a command from writing over a file that it reads or runs. */
#include "cli/cli.h"

#include <sys/stat.h>

/* What can stand around a file's name in a command, or in a list of modules. */
#define SEPARATORS " \t\n'\",;&|<>()="

static void list_inputs(struct words *paths, const struct options *options)
{
	if (!options->command->takes_patterns)
		words_append(paths, &options->operands);
	for (const struct given_option *at = options->given;
	     at < options->given + options->nr_given; at++) {
		struct error ignored;

		if (!(option_table[at->id].traits & NAMES_FILES))
			continue;
		words_add(paths, "%s", at->text);
		words_split(paths, at->text, SEPARATORS);
		words_split_shell(paths, at->text, &ignored);
	}
}

int check_outputs(const struct options *options, struct error *err)
{
	static const enum option_id outputs[] = { OPT_OUTPUT, OPT_PLOT };
	AUTO_WORDS inputs = { 0 };
	struct stat out, in;

	list_inputs(&inputs, options);
	for (size_t nth = 0; nth < ARRAY_SIZE(outputs); nth++) {
		const char *path = option_text(options, outputs[nth]);

		if (!path || stat(path, &out) || !S_ISREG(out.st_mode))
			continue;
		for (size_t i = 0; i < inputs.count; i++)
			if (!stat(inputs.at[i], &in) && out.st_dev == in.st_dev &&
			    out.st_ino == in.st_ino)
				return error_set(err, "--%s would overwrite the input %s",
						 option_table[outputs[nth]].name, path);
	}
	return 0;
}
