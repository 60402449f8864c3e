#include "cli/bisection/bisection.h"
#include "side/image/link.h"
#include "util/capture.h"
#include "util/file.h"

#include <math.h>

enum {
	GOOD,
	BAD
};

static void bisection_free(struct bisection *bisection)
{
	options_free(&bisection->passed);
	recipe_free(&bisection->recipe);
	revisions_free(&bisection->commits);
	words_free(&bisection->built);
	document_free(&bisection->doc);
	json_decref(bisection->growth);
	free(bisection->results);
	free(bisection->stem);
}

static int check_options(struct bisection *bisection, struct error *err)
{
	static const enum option_id ours[] = { OPT_KERNEL, OPT_SYMBOLS, OPT_APPEND,
					       OPT_LABEL,  OPT_OUTPUT,	OPT_FORMAT };
	const struct options *own = bisection->own, *passed = &bisection->passed;

	if (own->before_dashes != 2)
		return error_set(err, "give a good and a bad commit; benchmarks go after --");
	if (!bisection->recipe.command)
		return error_set(err, "say how to build a kernel with --build");
	if (options_parse(&bisection->passed, command_named(bisection->counts ? "count" : "ab"),
			  (int)own->operands.count - 2, own->operands.at + 2, err))
		return -1;
	for (size_t i = 0; i < ARRAY_SIZE(ours); i++)
		if (option_given(passed, ours[i]))
			return error_set(err, "--%s cannot follow --, since bisect sets it",
					 option_table[ours[i]].name);
	for (const enum option_id *id =
		     (const enum option_id[]){ OPT_MODULES, OPT_INITRD, OPT_NONE };
	     *id; id++)
		if (option_given(own, *id) && option_given(passed, *id))
			return error_set(err, "give --%s before -- or after it, not both",
					 option_table[*id].name);
	if (option_given(own, OPT_SYMBOLS) && !bisection->counts)
		return error_set(err, "--symbols is for --count");
	/* These may use what a build has left somewhere else. */
	bisection->rebuilds = option_given(own, OPT_REBUILD) || option_given(passed, OPT_MODULES) ||
			      option_given(passed, OPT_INITRD) ||
			      option_given(passed, OPT_BOOT_WITH);
	return 0;
}

static int choose_pairs(struct bisection *bisection, struct error *err)
{
	const struct options *own = bisection->own, *passed = &bisection->passed;
	const bool has_most = option_given(own, OPT_MAX_PAIRS);

	if (option_given(passed, OPT_PAIRS))
		bisection->pairs = (size_t)option_number(passed, OPT_PAIRS);
	if (bisection->counts || option_given(passed, OPT_BUDGET))
		return has_most ? error_set(err,
					    "--max-pairs goes with neither --count nor --budget")
				: 0;
	if (has_most || !bisection->pairs)
		bisection->most_pairs =
			has_most ? (size_t)option_number(own, OPT_MAX_PAIRS) : MOST_PAIRS;
	return has_most && bisection->pairs > bisection->most_pairs
		       ? error_set(err, "--pairs is more than --max-pairs")
		       : 0;
}

static int choose_ends(struct revisions *commits, const struct words *names, struct error *err)
{
	if (revisions_start(commits, err) || revisions_add(commits, names->at[GOOD], err) ||
	    revisions_add(commits, names->at[BAD], err))
		return -1;
	if (!git_descends(commits->top, commits->at[BAD].commit, commits->at[GOOD].commit))
		return error_set(err, "GOOD is not an ancestor of BAD");

	const int edited = git_has_edits(commits->top, err);

	if (edited > 0)
		return error_set(
			err,
			"the tree has changes, which no step would have; commit or stash them");
	return edited;
}

static int make_results(struct bisection *bisection, struct error *err)
{
	const char *given = option_text(bisection->own, OPT_RESULTS);
	AUTO_FREE char *git = git_in(bisection->commits.top,
				     WORDS("rev-parse", "--absolute-git-dir"), err),
		       *name = name_by_time();
	AUTO_WORDS argv = { 0 };

	if (!git)
		return -1;
	bisection->results = given ? xstrdup(given) : xasprintf("%s/syscost-bisect/%s", git, name);
	/* Only an empty one can be removed. */
	if (is_directory(bisection->results) && rmdir(bisection->results))
		return error_set(err, "%s is not empty", bisection->results);
	words_add_all(&argv, WORDS("mkdir", "-p", "--", bisection->results));
	return child_run(&(struct child){ .how.argv = argv.at, .name = "mkdir" }, err);
}

static int give_up(int status, const char *why)
{
	say("%s", interrupted() ? "interrupted" : why);
	return interrupted() ? EXIT_FAILED : status;
}

static int check_ends(struct bisection *bisection)
{
	enum outcome outcome = bisection_step(bisection, GOOD, BAD);

	if (bisection->build_failure)
		return give_up(
			bisection->build_failure == BUILD_LEFT_NOTHING ? EXIT_USAGE : EXIT_FAILED,
			bisection->built.count == 1 ? "GOOD does not build" : "BAD does not build");
	if (outcome == OUTCOME_ABORT)
		return give_up(EXIT_USAGE, "syscost could not compare the ends");
	if (outcome == OUTCOME_SKIP)
		return give_up(EXIT_FAILED,
			       bisection->counts
				       ? "cannot tell whether BAD is costlier than GOOD; see above"
				       : "cannot tell whether BAD is slower than GOOD; see above");
	if (outcome == OUTCOME_GOOD || !bisection_choose_rule(bisection))
		return give_up(
			EXIT_FAILED,
			bisection->counts
				? "BAD is not costlier than GOOD, so there is nothing to find"
				: "BAD is not slower than GOOD, so there is nothing to find");
	outcome = bisection_step(bisection, GOOD, GOOD);
	if (outcome == OUTCOME_ABORT)
		return give_up(EXIT_USAGE, "syscost could not compare GOOD with itself");
	if (outcome != OUTCOME_GOOD)
		return give_up(EXIT_FAILED,
			       "GOOD does not come out the same as itself, so every good commit "
			       "would be skipped; see above, or raise --threshold");
	say("each step takes a build and about %.0f s",
	    ceil((double)bisection->took_ns / NS_PER_S));
	return EXIT_DONE;
}

static int bisect(const struct options *options)
{
	AUTO(bisection_free)
	struct bisection bisection = { options,
				       .recipe = { option_text(options, OPT_BUILD), .as_is = true },
				       .counts = option_given(options, OPT_COUNT),
				       .threshold = NAN };
	struct error err;

	bisection_list_products(&bisection);
	if (check_options(&bisection, &err) || choose_pairs(&bisection, &err) ||
	    choose_ends(&bisection.commits, &options->operands, &err) ||
	    recipe_complete(&bisection.recipe, bisection.commits.top, NULL, &err) ||
	    make_results(&bisection, &err))
		return exit_with(EXIT_USAGE, &err);
	interrupt_catch();

	const int status = check_ends(&bisection) ?: bisection_search(&bisection, GOOD, BAD);
	AUTO_FREE char *cache = cache_root(&err);

	say("the results are in %s", bisection.results);
	if (cache)
		say("kernels are kept in %s, up to %d GiB", cache, MOST_KERNELS_GIB);
	return status;
}

COMMAND(bisect, .name = "bisect", .operands = "GOOD BAD --build CMD [-- ARGUMENT...]",
	.summary = "Find the commit that made a row slower or costlier",
	.details = "Run it in a kernel's git tree, or as syscost-bisect. It builds both ends\n"
		   "in a copy of the tree, checks that they can be told apart, searches the\n"
		   "commits between, and confirms the one that it finds against its parent.\n\n"
		   "What follows -- goes to ab, or with --count to count: benchmarks,\n"
		   "--accel, --pairs, or --host DEST --reboot for a real machine. A commit\n"
		   "is bad once it has half of BAD's slowdown or growth. One that does not\n"
		   "build is skipped.\n\n"
		   "Exit status: 0 found, 1 not found, 2 bad usage.",
	.order = 24,
	.options = { OPT_BUILD, OPT_COUNT, OPT_IMAGE, OPT_APPEND, OPT_APPEND_FILE, OPT_MODULES,
		     OPT_INITRD, OPT_SYMBOLS, OPT_REBUILD, OPT_MAX_PAIRS, OPT_RESULTS },
	.wordings = { { OPT_BUILD, .help = "build by this shell command, in a copy of the tree "
					   "that has your .config" },
		      { OPT_APPEND, .help = "boot arguments for every kernel" },
		      { OPT_MODULES,
			.help = ".ko files that the build leaves, each with any parameters" },
		      { OPT_INITRD, .help = "an initrd that it leaves, for --host" },
		      { OPT_SYMBOLS, .help = "its System.map, for --count without kallsyms" } },
	.run = bisect);
