/* From the text of an option's value to a number. */
#include "cli/options.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static bool is_in_range(const struct option_entry *option, double number)
{
	return number >= option->least && number <= option->most;
}

int parse_whole(const struct option_entry *option, const char *text, double *number,
		struct error *err)
{
	char *end;

	*number = (double)strtol(text, &end, 10);
	if (end == text || *end || !is_in_range(option, *number))
		return error_set(err, "--%s takes a whole number from %.0f to %.0f, not '%s'",
				 option->name, option->least, option->most, text);
	return 0;
}

int parse_real(const struct option_entry *option, const char *text, double *number,
	       struct error *err)
{
	char *end;

	*number = strtod(text, &end);
	if (end == text || *end || !is_in_range(option, *number))
		return error_set(err, "--%s takes a number from %g to %g, not '%s'", option->name,
				 option->least, option->most, text);
	return 0;
}

/* Gives a fraction. */
int parse_percent(const struct option_entry *option, const char *text, double *number,
		  struct error *err)
{
	char *end;
	const double percent = strtod(text, &end);
	const char *rest = end + strspn(end, " ");

	*number = percent / 100;
	if (end == text || (*rest && strcmp(rest, "%")) || !is_in_range(option, percent))
		return error_set(
			err, "--%s takes a percentage from %g to %g, such as 2 or 0.5%%, not '%s'",
			option->name, option->least, option->most, text);
	return 0;
}

int parse_mib(const struct option_entry *option, const char *text, double *number,
	      struct error *err)
{
	static const char *const suffixes[] = { "", "M", "MB", "MiB", "G", "GB", "GiB" };
	char *end;

	*number = strtod(text, &end);
	*number *= toupper((unsigned char)*end) == 'G' ? 1024 : 1;
	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++)
		if (!strcasecmp(end, suffixes[i]) && is_in_range(option, *number))
			return 0;
	return error_set(err, "--%s takes a size from %gM to %gG, such as 512M, not '%s'",
			 option->name, option->least, option->most / 1024, text);
}

/* "all" gives infinity. */
int parse_top(const struct option_entry *option, const char *text, double *number,
	      struct error *err)
{
	*number = INFINITY;
	if (strcmp(text, "all") && parse_whole(option, text, number, err))
		return error_set(err,
				 "--%s takes a whole number from %.0f to %.0f or 'all', not '%s'",
				 option->name, option->least, option->most, text);
	return 0;
}

int parse_choice(const struct option_entry *option, const char *text, double *number,
		 struct error *err)
{
	struct words known = { 0 };

	for (size_t i = 0; option->choices[i]; i++) {
		*number = (double)i;
		if (*option->choices[i] && !strcasecmp(text, option->choices[i]))
			return 0;
	}
	for (size_t i = 0; option->choices[i]; i++)
		if (*option->choices[i])
			words_add(&known, "%s", option->choices[i]);

	const bool two = known.count == 2;
	AUTO_FREE char *list = words_take(&known, two ? " or " : ", ");

	return error_set(err, "--%s takes %s%s, not '%s'", option->name, two ? "" : "one of ", list,
			 text);
}
