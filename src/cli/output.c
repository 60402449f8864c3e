#include "cli/output.h"

#include <stdlib.h>
#include <strings.h>

static const char *const names[] = {
	[FORMAT_TABLE] = "table",
	[FORMAT_MARKDOWN] = "markdown",
	[FORMAT_CSV] = "csv",
	[FORMAT_JSON] = "json",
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

const struct cli_option count_format_options[] = {
	{ "format", "FORMAT",
	  "table (the default), markdown, csv, json, go (for benchstat) or callgrind", 0 },
	{ 0 },
};

static size_t nr_formats(const struct command *command)
{
	for (size_t i = 0; i < MAX_OPTION_TABLES; i++)
		if (command->options[i] == export_options ||
		    command->options[i] == count_format_options)
			return ARRAY_SIZE(names);
	return FORMAT_JSON + 1;
}

int output_format(const struct args *args, enum format *format, struct error *err)
{
	const char *given = arg_value(args, "format");
	const size_t count = nr_formats(args->command);
	struct words known = { 0 };

	for (size_t i = 0; i < count; i++) {
		*format = (enum format)i;
		if (!given || !strcasecmp(given, names[i]))
			return 0;
	}
	for (size_t i = 0; i < count; i++)
		words_add(&known, "%s", names[i]);

	char *list = words_take(&known, ", ");

	error_format(err, "--format takes one of %s, not '%s'", list, given);
	free(list);
	return -1;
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
