#include "cli/sides.h"

#include "cli/guests.h"
#include "cli/hosts.h"
#include "side/local.h"
#include "side/remote/arguments.h"
#include "util/cpus.h"
#include "worker/agent/setting.h"
#include "worker/scratch.h"

#include <stdlib.h>
#include <string.h>

#define MAX_SIDES 32

const struct cli_option side_options[] = {
	{ "wrap", "CMD", "start the workers behind this command, such as 'setpriv --no-new-privs'",
	  0 },
	{ "with", "SETTING", "none, seccomp, seccomp-args, ssbd or stibp", 0 },
	{ "dir", "DIR", "where file benchmarks write (default " DEFAULT_SCRATCH_PARENT ")", 0 },
	{ "cpu", "LIST", "the CPUs to use, such as 2,4-7 (default: any allowed)", 0 },
	{ 0 },
};

/* The options that can differ between sides, besides --label. */
static const char *const per_side[] = { "host",	     "ssh",	"host-dir", "kernel", "initrd",
					"append",    "accel",	"qemu-cpu", "vcpus",  "memory",
					"qemu-args", "wrap",	"with",	    "dir",    "cpu",
					"symbols",   "modules", "setup" };

const char *side_value(const struct args *args, const char *name, size_t side)
{
	return arg_nth(args, name, arg_count(args, name) > 1 ? side : 0);
}

static int count_sides(const struct args *args, bool comparison, size_t *count, struct error *err)
{
	const char *first = NULL;

	for (size_t i = 0; i <= ARRAY_SIZE(per_side); i++) {
		const char *name = i < ARRAY_SIZE(per_side) ? per_side[i] : "label";
		const size_t given = arg_count(args, name);

		if (given <= 1)
			continue;
		if (!comparison)
			return error_set(err, "%s takes --%s once; 'syscost ab' compares several",
					 args->command->name, name);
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
	struct words parts = { 0 };

	words_split(&parts, path, "/");

	char *part = xstrdup(nth < parts.count ? parts.at[parts.count - 1 - nth] : "");

	words_free(&parts);
	return part;
}

/* "old" for old/arch/x86/boot/bzImage beside new/arch/x86/boot/bzImage. */
static char *path_label(const struct args *args, const char *name, size_t at)
{
	const char *path = side_value(args, name, at);

	for (size_t nth = 0;; nth++) {
		char *own = part_from_end(path, nth);
		bool differs = false;

		if (!*own) {
			free(own);
			return part_from_end(path, 0);
		}
		for (size_t i = 0; i < arg_count(args, name); i++) {
			char *other = part_from_end(arg_nth(args, name, i), nth);

			differs |= strcmp(own, other) != 0;
			free(other);
		}
		if (differs)
			return own;
		free(own);
	}
}

static void add_to_label(struct words *parts, const struct args *args, const char *name,
			 size_t side)
{
	const char *value = side_value(args, name, side);

	if (text_is(name, "modules") && arg_count(args, "kernel") > 1)
		return;
	if (text_lists("kernel initrd modules", name)) {
		words_give(parts, path_label(args, name, side));
	} else if (!strcmp(name, "host")) {
		words_add(parts, "host %zu", side + 1);
	} else if (!strcmp(name, "append") && arg_count(args, "host")) {
		words_give(parts, arguments_public(value));
	} else if (text_lists("symbols ssh host-dir", name)) {
		return;
	} else if (!strcmp(name, "vcpus") || !strcmp(name, "memory")) {
		words_add(parts, "%s=%s", name, value);
	} else {
		words_add(parts, "%s", value);
	}
}

/* A side is called by what sets it apart. */
static char *default_label(const struct args *args, size_t side)
{
	struct words parts = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(per_side); i++) {
		const char *value = side_value(args, per_side[i], side);

		if (arg_count(args, per_side[i]) > 1 && value && *value)
			add_to_label(&parts, args, per_side[i], side);
	}
	if (!parts.count)
		words_add(&parts, "%c", 'A' + (int)side % 26);
	return words_take(&parts, " ");
}

static char *choose_label(const struct plan *plan, const struct args *args, size_t side)
{
	const char *given = side_value(args, "label", side);
	char *label = given ? xstrdup(given) : default_label(args, side);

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
	struct words words = { 0 };
	const int ret = words_split_shell(&words, wrap, err);

	words_free(&words);
	return ret ? error_set(err, "--wrap: %s", err->text) : 0;
}

static int check_dir(const char *dir, struct error *err)
{
	struct scratch scratch;
	const int ret = scratch_create(&scratch, dir, err);

	scratch_destroy(&scratch);
	return ret;
}

static int fill_side(struct side *side, const struct args *args, size_t at, bool counting,
		     struct error *err)
{
	const char *dir = side_value(args, "dir", at), *wrap = side_value(args, "wrap", at);

	side->kind = &local_side;
	side->wrap = wrap && *wrap ? wrap : NULL;
	side->with = side_value(args, "with", at);
	side->dir = dir ? dir : DEFAULT_SCRATCH_PARENT;
	side->cpus = side_value(args, "cpu", at);
	side->description =
		json_pack("{so so}", "wrap", json_text(side->wrap), "with", json_text(side->with));
	if ((side->wrap && check_wrapper(side->wrap, err)) ||
	    (side->with && setting_check_name(side->with, err)))
		return -1;
	if (arg_count(args, "host"))
		return 0;
	if (count_cpus(side, err) || guest_from_args(side, args, at, counting, err))
		return -1;
	/* A wrapper may see other directories than we do. */
	return dir && !side->wrap ? check_dir(dir, err) : 0;
}

int sides_from_args(struct plan *plan, const struct args *args, bool comparison, struct error *err)
{
	size_t count = comparison && !plan->counting ? 2 : 1;

	plan->apart = arg_count(args, "host") > 1;
	if (hosts_check_options(args, err) ||
	    count_sides(args, comparison || plan->apart, &count, err))
		return -1;
	for (size_t i = 0; i < count; i++) {
		struct side *side = PUSH(plan->sides, plan->nr_sides);

		side->label =
			count > 1 ? choose_label(plan, args, i) : xstrdup(arg_value(args, "label"));
		if (fill_side(side, args, i, plan->counting, err))
			return -1;
	}
	return arg_count(args, "host") ? hosts_from_args(plan, args, err) : 0;
}
