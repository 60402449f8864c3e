#include "cli/cli.h"
#include "host/host.h"
#include "side/guest/guest.h"
#include "tree/tree.h"
#include "util/spawn.h"
#include "worker/own.h"

#include <string.h>

/* With so few rows, a second boot of them all costs no more than one of those that need it. */
#define FEW_ROWS_TO_BOOT 32

struct trial {
	struct revisions revisions;
	struct words patterns;
	bool has_own_patterns;
	struct words kernels, images, labels;
	json_t *patches; /* for each side; null where it is not known */
};

static void trial_free(struct trial *trial)
{
	revisions_free(&trial->revisions);
	words_free(&trial->patterns);
	words_free(&trial->kernels);
	words_free(&trial->images);
	words_free(&trial->labels);
	json_decref(trial->patches);
}

static bool has_option(const struct command *command, enum option_id id)
{
	for (size_t i = 0; command->options[i]; i++)
		if (command->options[i] == id)
			return true;
	return false;
}

void options_for_kernels(struct options *options, const char *command, const struct options *given,
			 unsigned int left_out, const struct words *images,
			 const struct words *labels, const struct words *patterns)
{
	const bool counts = text_is(command, "count");

	*options = (struct options){ .command = command_named(command) };
	for (const struct given_option *at = given->given;
	     at && at < given->given + given->nr_given; at++)
		if (has_option(options->command, at->id) &&
		    !(option_table[at->id].traits & left_out) &&
		    at->id != (counts ? OPT_ACCEL : OPT_THRESHOLD))
			*PUSH(options->given, options->nr_given) = *at;
	for (size_t i = 0; i < images->count; i++) {
		*PUSH(options->given, options->nr_given) =
			(struct given_option){ OPT_KERNEL, .text = images->at[i] };
		*PUSH(options->given, options->nr_given) =
			(struct given_option){ OPT_LABEL, .text = labels->at[i] };
	}
	words_append(&options->operands, patterns);
}

void default_to_cgroup(struct options *options)
{
	if (!option_given(options, OPT_WITH) && !option_given(options, OPT_HOST))
		*PUSH(options->given, options->nr_given) =
			(struct given_option){ OPT_WITH, .text = "cgroup" };
}

/* These groups take long, or run no kernel code that the others do not. */
#define GROUPS_LEFT_OUT "control disk tlb unixbench workload"

/* A sweep's later points run the same code for longer, and one task has nothing to share with. */
static void add_cheap_rows(struct words *patterns)
{
	const struct selection *all = registry_all();
	AUTO_WORDS sweeps = { 0 };

	for (size_t i = 0; i < all->count; i++) {
		const struct bench *bench = all->at[i];
		AUTO_FREE char *group = xstrndup(bench->name, group_length(bench->name));
		AUTO_FREE char *stem = xstrndup(bench->name, strcspn(bench->name, "="));

		if (own_of(bench) ||
		    (bench->flags & (BENCH_LONG | BENCH_TWO_CPUS | BENCH_UNPINNED)) ||
		    text_lists(GROUPS_LEFT_OUT, group) || strstr(bench->name, "-shared") ||
		    words_have(&sweeps, stem))
			continue;
		words_add(&sweeps, "%s", stem);
		words_add(patterns, "%s", bench->name);
	}
}

/* All that can be refused before the first build, which takes minutes. */
static int check(struct trial *trial, const struct options *options, struct error *err)
{
	const char *output = option_text(options, OPT_OUTPUT);
	AUTO(options_free) struct options rows = { 0 };
	AUTO_MEASUREMENT measurement = { 0 };
	AUTO_PICK pick = { 0 };

	if (options->before_dashes > 1)
		return error_set(err,
				 "try takes one range, but got '%s' too; benchmarks go after --",
				 options->operands.at[1]);
	for (const struct given_option *at = options->given;
	     at && at < options->given + options->nr_given; at++)
		if ((option_table[at->id].traits & PER_SIDE) && option_given(options, at->id) > 1)
			return error_set(err,
					 "try takes --%s once; 'syscost count' compares several",
					 option_table[at->id].name);
	for (size_t i = options->before_dashes; i < options->operands.count; i++)
		words_add(&trial->patterns, "%s", options->operands.at[i]);
	trial->has_own_patterns = trial->patterns.count;
	if (!trial->has_own_patterns)
		add_cheap_rows(&trial->patterns);
	options_for_kernels(&rows, "count", options, 0, &trial->images, &trial->labels,
			    &trial->patterns);
	return gate_check(options, &metrics[AT_COUNT], err) || try_check_time(options, err) ||
	       pick_from_operands(&pick, &rows, true, err) ||
	       measurement_choose_output(&measurement, output, err) || qemu_check_counts(err) ||
	       revisions_choose(&trial->revisions,
				options->before_dashes ? *options->operands.at : NULL,
				option_given(options, OPT_EACH), err) ||
	       format_check(option_format(options), &metrics[AT_COUNT], trial->revisions.count,
			    err);
}

static int build(struct trial *trial, const struct recipe *recipe, struct error *err)
{
	struct revision *revisions = trial->revisions.at,
			*last = &revisions[trial->revisions.count - 1];
	AUTO_WORKSPACE workspace = { 0 };

	if (workspace_open(&workspace, recipe, trial->revisions.top, err))
		return -1;
	last->commit = last->commit ?: workspace_snapshot(&workspace, err);
	if (!last->commit)
		return -1;
	for (size_t i = 0; i < trial->revisions.count; i++) {
		char *kernel;
		const int ret = kernel_build(&kernel, &workspace, &revisions[i], false, err);

		words_give(&trial->kernels, kernel);
		if (ret)
			return -1;
		words_give(&trial->images, kernel_product(kernel, recipe, 0));
		words_add(&trial->labels, "%s", revisions[i].label);
	}
	say("kernels and counts are kept in %s, up to %d GiB, beside %d build trees at most",
	    workspace.cache, MOST_KERNELS_GIB, MOST_WORKSPACES);
	trial->patches = patches_describe(&workspace, &trial->revisions, &trial->kernels, err);
	return trial->patches ? 0 : -1;
}

static bool changes_structures(const struct trial *trial)
{
	for (size_t i = 0; i < json_array_size(trial->patches); i++)
		if (json_array_size(json_at(json_array_get(trial->patches, i), "structures")))
			return true;
	return false;
}

/* No line of code shows who uses a structure, and so which rows its new layout bears on. */
static void add_pairs(struct plan *plan, const struct trial *trial)
{
	const struct selection *all = registry_all();
	const bool of_structures = changes_structures(trial);

	for (size_t i = 0; of_structures && !trial->has_own_patterns && i < all->count; i++) {
		if (!bench_in_suite(all->at[i], "scale"))
			continue;
		plan_add_row(plan, all->at[i], as_copies(1));
		plan_add_row(plan, all->at[i], as_threads(2));
	}
	for (struct planned_row *row = plan->rows; row < plan->rows + plan->nr_rows; row++)
		if (row->tasks.count == 1 && !(row->bench->flags & (BENCH_LONG | BENCH_TWO_CPUS)))
			row->paired = of_structures ? PAIRED_ALWAYS : PAIRED_IF_REACHING;
}

/* The command that repeats it is try's own. */
static void describe(struct measurement *measurement, const struct trial *trial,
		     const struct options *options)
{
	struct plan *plan = &measurement->plan;
	bool all_known = true;

	free(measurement->command);
	free(measurement->local_command);
	measurement->command = record_command(options, false);
	measurement->local_command = record_command(options, true);
	for (size_t i = 0; i < plan->nr_sides; i++) {
		json_t *patch = json_array_get(trial->patches, i);

		json_set_text(plan->sides[i].description, "commit",
			      trial->revisions.at[i].subject ? trial->revisions.at[i].commit
							     : NULL);
		json_set_text(plan->sides[i].description, "subject",
			      trial->revisions.at[i].subject);
		plan->sides[i].patch = json_is_object(patch) ? json_incref(patch) : NULL;
		all_known &= !i || plan->sides[i].patch;
	}
	if (all_known && plan->nr_rows > FEW_ROWS_TO_BOOT && !option_given(options, OPT_BOOTS))
		plan_fix_rounds(plan, 1);
}

static int count_and_time(const struct trial *trial, const struct options *given)
{
	AUTO(options_free) struct options options;
	AUTO_MEASUREMENT measurement = { .plan.counting = true,
					 .doc.series = option_given(given, OPT_EACH),
					 .doc.threshold = option_number(given, OPT_THRESHOLD) };
	AUTO_PICK pick = { 0 };
	struct error err;

	options_for_kernels(&options, "count", given, 0, &trial->images, &trial->labels,
			    &trial->patterns);
	default_to_cgroup(&options);
	if (count_prepare(&measurement, &options, &pick, &err))
		return exit_with(EXIT_USAGE, &err);

	AUTO_FREE struct document *earlier = xcalloc(trial->kernels.count, sizeof(*earlier));

	if (!option_given(given, OPT_COPIES) && !option_given(given, OPT_THREADS))
		add_pairs(&measurement.plan, trial);
	describe(&measurement, trial, given);
	counts_recall(&measurement.plan, &trial->kernels, earlier);

	int status = measurement_run(&measurement);

	counts_keep(&measurement, &trial->kernels);
	for (size_t i = 0; i < trial->kernels.count; i++)
		document_free(&earlier[i]);
	if (!status && option_given(given, OPT_TIME)) {
		status = try_time(&measurement, given, &trial->images, &trial->labels);
		if (measurement_write(&measurement, &err))
			status = exit_with(EXIT_FAILED, &err);
	}
	return measurement_conclude(&measurement, &options, &pick, status);
}

static int try_patch(const struct options *options)
{
	AUTO(trial_free) struct trial trial = { 0 };
	AUTO_RECIPE recipe = { .command = option_text(options, OPT_BUILD) };
	struct error err;

	host_keep_load();
	words_add(&recipe.products, "%s", option_text(options, OPT_IMAGE));
	if (check(&trial, options, &err) ||
	    recipe_complete(&recipe, trial.revisions.top, option_text(options, OPT_CONFIG), &err))
		return exit_with(EXIT_USAGE, &err);
	interrupt_catch();
	return build(&trial, &recipe, &err) ? exit_with(EXIT_FAILED, &err)
					    : count_and_time(&trial, options);
}

COMMAND(try, .name = "try", .operands = "[RANGE] [-- PATTERN...]",
	.summary = "Build a patch in a git tree, and say what it costs",
	.details = "Run it in a kernel's git tree. It builds both kernels elsewhere, counts\n"
		   "their instructions under QEMU, and says which rows run the change, what\n"
		   "it costs them, which line is to blame, and whether they still scale:\n\n"
		   "  syscost try                      # your changes, or else HEAD\n"
		   "  syscost try origin/master..HEAD  # the two ends\n"
		   "  syscost try --each v7.2..mine    # each commit against the one before\n"
		   "  syscost try --time               # and then the time of those rows\n\n"
		   "The kernel is a small one unless you give --config. LLVM and CC choose\n"
		   "the compiler. Without a PATTERN, every cheap row is counted.",
	.order = 5,
	.options = { OPT_EACH,	     OPT_CONFIG,   OPT_BUILD,	 OPT_IMAGE,   OPT_APPEND,
		     OPT_WITH,	     OPT_BENCH,	   OPT_COMMAND,	 OPT_FAIL_ON, OPT_IGNORE,
		     OPT_THRESHOLD,  OPT_BOOTS,	   OPT_OUTPUT,	 OPT_FORMAT,  OPT_ONLY,
		     OPT_FULL,	     OPT_FUNCTION, OPT_QEMU_CPU, OPT_MEMORY,  OPT_TIMEOUT,
		     OPT_TIME,	     OPT_ACCEL,	   OPT_PAIRS,	 OPT_BUDGET,  HOST_OPTIONS,
		     REBOOT_OPTIONS, OPT_COPIES,   OPT_THREADS },
	.wordings = { COUNTED_TASKS,
		      { OPT_FAIL_ON,
			"exit with status 1 if a row does more work, or if nothing ran the change",
			.value = "more" },
		      { OPT_WITH, .help = "cgroup (the default in guests), none, seccomp, "
					  "seccomp-args, ssbd or stibp" },
		      { OPT_THRESHOLD,
			.help = "let a smaller rise in instructions pass --fail-on (default 0)" },
		      { OPT_BOOTS,
			.help = "count every row this often, and not just once; those that "
				"run the change or differ get more" },
		      { OPT_HOST,
			.help = "with --time and --reboot: time them on this machine, over ssh" } },
	.formats = WITH_FORMAT(COMMIT) | COUNT_EXPORTS, .run = try_patch);
