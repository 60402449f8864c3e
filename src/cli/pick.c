#include "cli/pick.h"

#include "worker/pattern.h"
#include "worker/registry.h"

#include <stdlib.h>

#define MAX_TOP 1000000

const struct cli_option pick_options[] = {
	{ "only", "PATTERN", "show only this name, group, glob or suite; may be repeated", 0 },
	{ "changed", NULL, "show only the rows that moved", 0 },
	{ "sort", NULL, "put first what slowed most, or in one result the slowest row", 0 },
	{ "top", "N", "sort, and show only so many rows; 'all' keeps a plot from cutting any", 0 },
	{ 0 },
};

static int parse_top(struct pick *pick, const struct args *args, struct error *err)
{
	const char *text = arg_value(args, "top");
	long top = 0;

	if (text_is(text, "all"))
		pick->top = TOP_ALL;
	else if (arg_integer(args, "top", 1, MAX_TOP, &top, err))
		return error_set(err, "--top takes a whole number from 1 to %d or 'all', not '%s'",
				 MAX_TOP, text);
	else
		pick->top = (size_t)top;
	return 0;
}

static int add_pattern(struct pick *pick, const char *pattern, const struct words *names,
		       struct error *err)
{
	struct words matched = { 0 };

	if (pattern_match(&matched, pattern, names, "row", "", err))
		return error_set(err, "--only: %s", err->text);
	pick->only = pick->only ?: json_object();
	for (size_t i = 0; i < matched.count; i++)
		json_object_set_new_nocheck(pick->only, matched.at[i], json_null());
	words_free(&matched);
	return 0;
}

int pick_from_args(struct pick *pick, const struct args *args, const struct words *names,
		   bool compared, struct error *err)
{
	*pick = (struct pick){ .changed = arg_count(args, "changed"),
			       .sort = arg_count(args, "sort") };
	if (pick->changed && !compared)
		return error_set(err, "--changed needs two sides or more, and there is one");

	int ret = parse_top(pick, args, err);

	for (size_t i = 0; !ret && i < arg_count(args, "only"); i++)
		ret = add_pattern(pick, arg_nth(args, "only", i), names, err);
	if (ret)
		pick_free(pick);
	return ret;
}

int pick_from_sides(struct pick *pick, const struct args *args, const struct sides *sides,
		    struct error *err)
{
	struct words names = { 0 };

	for (size_t side = 0; arg_count(args, "only") && side < sides->count; side++)
		for (size_t i = 0; i < sides->at[side].result->nr_rows; i++)
			words_add(&names, "%s", sides->at[side].result->rows[i].name);

	const int ret = pick_from_args(pick, args, &names, sides->count > 1, err);

	words_free(&names);
	return ret;
}

int pick_from_operands(struct pick *pick, const struct args *args, const char *fallback,
		       bool compared, struct error *err)
{
	struct selection selection = { 0 };
	struct words names = { 0 };
	int ret = selection_choose(&selection, &args->operands, fallback, err);

	selection_names(&names, &selection);
	ret = ret ?: pick_from_args(pick, args, &names, compared, err);
	words_free(&names);
	selection_free(&selection);
	return ret;
}
