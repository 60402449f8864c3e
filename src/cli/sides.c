#include "cli/cli.h"
#include "side/local.h"
#include "side/remote/arguments.h"
#include "util/cpus.h"
#include "worker/scratch.h"

#include <stdlib.h>
#include <string.h>

#define MAX_SIDES 32

static int count_sides(const struct options *options, bool comparison, size_t *count,
		       struct error *err)
{
	const char *first = NULL;

	for (enum option_id id = 0; id < NR_OPTIONS; id++) {
		const char *name = option_table[id].name;
		const size_t given =
			option_table[id].traits & PER_SIDE ? option_given(options, id) : 0;

		if (given <= 1)
			continue;
		if (!comparison)
			return error_set(err, "%s takes --%s once; 'syscost ab' compares several",
					 options->command->name, name);
		if (first && given != *count)
			return error_set(err,
					 "--%s is given %zu times and --%s %zu times; give each "
					 "once, or once for every side",
					 first, *count, name, given);
		first = name;
		*count = given;
	}
	return *count > MAX_SIDES ? error_set(err, "there can be %d sides at most", MAX_SIDES) : 0;
}

/* The nth part of a path, counted from its end, as a new string; empty beyond its start. */
static char *part_from_end(const char *path, size_t nth)
{
	AUTO_WORDS parts = { 0 };

	words_split(&parts, path, "/");

	return xstrdup(nth < parts.count ? parts.at[parts.count - 1 - nth] : "");
}

/* "old" for old/arch/x86/boot/bzImage beside new/arch/x86/boot/bzImage. */
static char *path_label(const struct options *options, enum option_id id, size_t at)
{
	const char *path = side_text(options, id, at);

	for (size_t nth = 0;; nth++) {
		char *own = part_from_end(path, nth);
		bool differs = false;

		if (!*own) {
			free(own);
			return part_from_end(path, 0);
		}
		for (size_t i = 0; i < option_given(options, id); i++) {
			AUTO_FREE char *other = part_from_end(option_nth(options, id, i), nth);

			differs |= strcmp(own, other) != 0;
		}
		if (differs)
			return own;
		free(own);
	}
}

static void add_to_label(struct words *parts, const struct options *options, enum option_id id,
			 size_t side)
{
	const struct option_entry *option = &option_table[id];
	const char *value = side_text(options, id, side);

	/* Each kernel has modules of its own. */
	if (id == OPT_MODULES && option_given(options, OPT_KERNEL) > 1)
		return;
	if (option->secret == SECRET_ARGUMENTS && option_given(options, OPT_HOST))
		words_give(parts, arguments_public(value));
	else if (option->naming == BY_PATH)
		words_give(parts, path_label(options, id, side));
	else if (option->naming == BY_NUMBER)
		words_add(parts, "%s %zu", option->name, side + 1);
	else if (option->naming == BY_NAME_AND_VALUE)
		words_add(parts, "%s=%s", option->name, value);
	else if (option->naming == BY_VALUE)
		words_add(parts, "%s", value);
}

/* A side is called by what sets it apart. */
static char *default_label(const struct options *options, size_t side)
{
	struct words parts = { 0 };

	for (enum option_id id = 0; id < NR_OPTIONS; id++)
		if (option_table[id].traits & PER_SIDE && option_given(options, id) > 1 &&
		    *side_text(options, id, side))
			add_to_label(&parts, options, id, side);
	if (!parts.count)
		words_add(&parts, "%c", 'A' + (int)side % 26);
	return words_take(&parts, " ");
}

static char *choose_label(const struct plan *plan, const struct options *options, size_t side)
{
	const char *given = side_text(options, OPT_LABEL, side);
	char *label = given ? xstrdup(given) : default_label(options, side);

	for (size_t i = 0; i < side; i++) {
		if (strcmp(plan->sides[i].label, label))
			continue;

		char *unique = xasprintf("%s #%zu", label, side + 1);

		free(label);
		return unique;
	}
	return label;
}

static int count_cpus(struct side *side, struct error *err)
{
	struct cpus cpus;

	if (cpus_choose(&cpus, side->cpus, err))
		return -1;
	side->nr_cpus = cpus_count(&cpus);
	return 0;
}

static int check_wrapper(const char *wrap, struct error *err)
{
	AUTO_WORDS words = { 0 };
	const int ret = words_split_shell(&words, wrap, err);

	return ret ? error_set(err, "--wrap: %s", err->text) : 0;
}

static int check_dir(const char *dir, struct error *err)
{
	struct scratch scratch;
	const int ret = scratch_create(&scratch, dir, err);

	scratch_destroy(&scratch);
	return ret;
}

static int fill_side(struct side *side, const struct options *options, size_t at, bool counting,
		     struct error *err)
{
	const char *wrap = side_text(options, OPT_WRAP, at);

	side->kind = &local_side;
	side->wrap = wrap && *wrap ? wrap : NULL;
	side->with = side_text(options, OPT_WITH, at);
	side->dir = side_text(options, OPT_DIR, at);
	side->cpus = side_text(options, OPT_CPU, at);
	side->description =
		json_pack("{so so}", "wrap", json_text(side->wrap), "with", json_text(side->with));
	if (side->wrap && check_wrapper(side->wrap, err))
		return -1;
	if (option_given(options, OPT_HOST))
		return 0;
	if (count_cpus(side, err) || guest_from_options(side, options, at, counting, err))
		return -1;
	/* A wrapper may see other directories than we do. */
	return option_given(options, OPT_DIR) && !side->wrap ? check_dir(side->dir, err) : 0;
}

int sides_from_options(struct plan *plan, const struct options *options, bool comparison,
		       struct error *err)
{
	size_t count = comparison && !plan->counting ? 2 : 1;

	plan->apart = option_given(options, OPT_HOST) > 1;
	if (hosts_check_options(options, err) ||
	    count_sides(options, comparison || plan->apart, &count, err))
		return -1;
	for (size_t i = 0; i < count; i++) {
		struct side *side = PUSH(plan->sides, plan->nr_sides);

		side->label = count > 1 ? choose_label(plan, options, i)
					: xstrdup(option_text(options, OPT_LABEL));
		if (fill_side(side, options, i, plan->counting, err))
			return -1;
	}
	return option_given(options, OPT_HOST) ? hosts_from_options(plan, options, err) : 0;
}
