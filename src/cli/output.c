#include "cli/output.h"

#include <stdlib.h>
#include <strings.h>

#define COMMIT_HELP "commit (a few lines for a commit message)"

static const char *const names[] = {
	[FORMAT_TABLE] = "table",
	[FORMAT_MARKDOWN] = "markdown",
	[FORMAT_CSV] = "csv",
	[FORMAT_JSON] = "json",
	[FORMAT_COMMIT] = "commit",
	[FORMAT_GO] = "go",
	[FORMAT_GBENCH] = "gbench",
	[FORMAT_UNIXBENCH] = "unixbench",
	[FORMAT_CALLGRIND] = "callgrind",
};

const struct cli_option format_options[] = {
	{ "format", "FORMAT", "table (the default), markdown, csv or json", 0 },
	{ 0 },
};

const struct cli_option export_options[] = {
	{ "format", "FORMAT",
	  "table (the default), markdown, csv, json, go (for benchstat), gbench (Google "
	  "Benchmark's JSON), unixbench or callgrind (for a count)",
	  0 },
	{ 0 },
};

const struct cli_option comparison_format_options[] = {
	{ "format", "FORMAT", "table (the default), markdown, csv, json or " COMMIT_HELP, 0 },
	{ 0 },
};

const struct cli_option show_format_options[] = {
	{ "format", "FORMAT",
	  "table (the default), markdown, csv, json, " COMMIT_HELP ", go (for benchstat), gbench "
	  "(Google Benchmark's JSON), unixbench or callgrind (for a count)",
	  0 },
	{ 0 },
};

const struct cli_option count_format_options[] = {
	{ "format", "FORMAT",
	  "table (the default), markdown, csv, json, " COMMIT_HELP
	  ", go (for benchstat) or callgrind",
	  0 },
	{ 0 },
};

static bool offers(const struct command *command, enum format format)
{
	for (size_t i = 0; i < MAX_OPTION_TABLES; i++) {
		const struct cli_option *options = command->options[i];

		if (options == show_format_options || options == count_format_options ||
		    options ==
			    (format == FORMAT_COMMIT ? comparison_format_options : export_options))
			return true;
	}
	return format <= FORMAT_JSON;
}

int output_format(const struct args *args, enum format *format, struct error *err)
{
	const char *given = arg_value(args, "format");
	struct words known = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		*format = (enum format)i;
		if (!given || (offers(args->command, *format) && !strcasecmp(given, names[i])))
			return 0;
	}
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (offers(args->command, (enum format)i))
			words_add(&known, "%s", names[i]);

	char *list = words_take(&known, ", ");

	error_format(err, "--format takes one of %s, not '%s'", list, given);
	free(list);
	return -1;
}

int output_check_sides(enum format format, size_t nr_sides, struct error *err)
{
	if (format != FORMAT_COMMIT || nr_sides > 1)
		return 0;
	return error_set(err, "--format commit says what moved, and needs two sides or more; "
			      "for saved results, use 'syscost compare'");
}

int output_check(enum format format, bool counted, struct error *err)
{
	if (counted ? format != FORMAT_GBENCH && format != FORMAT_UNIXBENCH
		    : format != FORMAT_CALLGRIND)
		return 0;
	return error_set(err, "--format %s is for %s", names[format],
			 counted ? "times, and these are counts"
				 : "the results of 'syscost count'");
}
