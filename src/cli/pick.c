#include "cli/cli.h"
#include "worker/registry.h"

#include <math.h>

static int match_patterns(json_t **set, const struct options *options, enum option_id id,
			  const struct words *names, struct error *err)
{
	AUTO_WORDS matched = { 0 };

	for (size_t i = 0; i < option_given(options, id); i++)
		if (pattern_match(&matched, option_nth(options, id, i), names, "row", "", err))
			return error_set(err, "--%s: %s", option_table[id].name, err->text);
	*set = matched.count ? json_object() : NULL;
	for (size_t i = 0; i < matched.count; i++)
		json_object_set_new_nocheck(*set, matched.at[i], json_null());
	return 0;
}

int pick_from_options(struct pick *pick, const struct options *options, const struct words *names,
		      bool compared, struct error *err)
{
	const double top = option_number(options, OPT_TOP);

	*pick = (struct pick){ .changed = option_given(options, OPT_CHANGED),
			       .sort = option_given(options, OPT_SORT),
			       .full = option_given(options, OPT_FULL),
			       .function = option_text(options, OPT_FUNCTION) };
	if (pick->function &&
	    (formats[option_format(options)].export || option_format(options) == FORMAT_COMMIT))
		return error_set(err, "--function has no --format %s",
				 formats[option_format(options)].name);
	if (pick->changed && !compared)
		return error_set(err, "--changed needs two sides or more, and there is one");
	if (!isnan(top))
		pick->top = isinf(top) ? TOP_ALL : (size_t)top;
	return match_patterns(&pick->only, options, OPT_ONLY, names, err)
		       ?: match_patterns(&pick->ignored, options, OPT_IGNORE, names, err);
}

int pick_from_sides(struct pick *pick, const struct options *options, struct sides *sides,
		    struct error *err)
{
	const enum option_id of_counts = option_given(options, OPT_SERIES)     ? OPT_SERIES
					 : option_given(options, OPT_FUNCTION) ? OPT_FUNCTION
									       : OPT_NONE;
	AUTO_WORDS names = { 0 };

	if (of_counts && !sides->at[0].result->counted)
		return error_set(err, "--%s is for the results of 'syscost count'",
				 option_table[of_counts].name);
	sides->series |= option_given(options, OPT_SERIES) > 0;
	for (size_t side = 0; option_with(options, TAKES_PATTERN) && side < sides->count; side++)
		for (size_t i = 0; i < sides->at[side].result->nr_rows; i++)
			words_add(&names, "%s", sides->at[side].result->rows[i].name);

	return pick_from_options(pick, options, &names, sides->count > 1, err);
}

int pick_from_operands(struct pick *pick, const struct options *options, bool compared,
		       struct error *err)
{
	AUTO_SELECTION selection = { 0 };
	AUTO_WORDS names = { 0 };
	int ret = selection_choose(&selection, &options->operands, "core", err);

	selection_names(&names, &selection);
	ret = ret ?: pick_from_options(pick, options, &names, compared, err);
	return ret;
}
