/* One step: two kernels, and a syscost that compares them. */
#include "cli/bisection/bisection.h"
#include "import/import.h"
#include "util/capture.h"
#include "util/file.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <sys/wait.h>

#define MOST_TRIES 3
#define MOST_TEXT_BYTES ((size_t)256 << 20)

static const enum option_id built_files[] = { OPT_APPEND_FILE, OPT_INITRD, OPT_SYMBOLS };

static bool is_module(const char *word)
{
	return strstr(word, ".ko") && !strchr(word, '=');
}

void bisection_list_products(struct bisection *bisection)
{
	struct words *products = &bisection->recipe.products;
	AUTO_WORDS words = { 0 };

	words_add(products, "%s", option_text(bisection->own, OPT_IMAGE));
	for (size_t i = 0; i < ARRAY_SIZE(built_files); i++)
		if (option_text(bisection->own, built_files[i]))
			words_add_once(products, option_text(bisection->own, built_files[i]));
	words_split(&words, option_text(bisection->own, OPT_MODULES) ?: "", " ");
	for (size_t i = 0; i < words.count; i++)
		if (is_module(words.at[i]))
			words_add_once(products, words.at[i]);
}

static char *kept_as(const struct bisection *bisection, const char *kernel, const char *product)
{
	size_t nth = 0;

	while (!text_is(bisection->recipe.products.at[nth], product))
		nth++;
	return kernel_product(kernel, &bisection->recipe, nth);
}

static void add_option(struct words *argv, enum option_id id, const char *value)
{
	words_add(argv, "--%s", option_table[id].name);
	if (value)
		words_add(argv, "%s", value);
}

static void add_side(struct words *argv, const struct bisection *bisection, const char *kernel,
		     const char *label)
{
	AUTO_FREE char *image = kernel_product(kernel, &bisection->recipe, 0);
	AUTO_WORDS append = { 0 }, modules = { 0 };

	add_option(argv, OPT_KERNEL, image);
	add_option(argv, OPT_LABEL, label);
	words_split(&append, option_text(bisection->own, OPT_APPEND), "");
	for (size_t i = 0; i < ARRAY_SIZE(built_files); i++) {
		const char *product = option_text(bisection->own, built_files[i]);
		AUTO_FREE char *path = product ? kept_as(bisection, kernel, product) : NULL;
		AUTO_FREE char *text = path && built_files[i] == OPT_APPEND_FILE
					       ? read_file(path, MOST_TEXT_BYTES, NULL)
					       : NULL;

		if (text)
			words_split(&append, text, "\r\n");
		else if (path)
			add_option(argv, built_files[i], path);
	}
	add_option(argv, OPT_APPEND, NULL);
	words_give(argv, words_join(&append, " "));
	words_split(&modules, option_text(bisection->own, OPT_MODULES) ?: "", " ");
	for (size_t i = 0; i < modules.count; i++) {
		AUTO_FREE char *path =
			is_module(modules.at[i]) ? kept_as(bisection, kernel, modules.at[i]) : NULL;

		if (path) {
			free(modules.at[i]);
			modules.at[i] = text_for_shell(path);
		}
	}
	if (modules.count) {
		add_option(argv, OPT_MODULES, NULL);
		words_give(argv, words_join(&modules, " "));
	}
}

/* Once some rows decide, the others would only take time, and patterns for them match nothing. */
static void add_passed(struct words *argv, const struct bisection *bisection)
{
	const struct options *passed = &bisection->passed;
	AUTO_WORDS deciding = { 0 };

	for (size_t i = 0; i < passed->nr_given; i++) {
		const enum option_id id = passed->given[i].id;

		if (id != OPT_PAIRS && !(bisection->growth && (id == OPT_IGNORE || id == OPT_ONLY)))
			add_option(argv, id, passed->given[i].text);
	}
	if (bisection->pairs) {
		add_option(argv, OPT_PAIRS, NULL);
		words_add(argv, "%zu", bisection->pairs);
	}
	if (!isnan(bisection->threshold)) {
		add_option(argv, OPT_THRESHOLD, NULL);
		words_add(argv, "%g", bisection->threshold);
	}
	totals_names(&deciding, bisection->growth);
	words_add(argv, "--");
	words_append(argv, deciding.count ? &deciding : &passed->operands);
}

/* It may have a machine to bring back, so it is asked to stop, and waited for. */
static enum outcome run_child(const struct words *argv, const char *output)
{
	AUTO_CLOSE int out = open(output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	struct error err;
	const pid_t pid = out < 0 ? error_set(&err, "cannot write %s: %s", output, strerror(errno))
				  : spawn_start(&(struct spawn){ .argv = argv->at,
								 .out = out,
								 .death_signal = SIGTERM },
						&err);

	if (pid < 0)
		return (enum outcome)exit_with(OUTCOME_ABORT, &err);
	spawn_await(pid);
	if (interrupted())
		kill(pid, SIGTERM);

	const int status = spawn_wait(pid),
		  code = WIFEXITED(status) && !interrupted() ? WEXITSTATUS(status) : OUTCOME_ABORT;
	AUTO_FREE char *text = read_file(output, MOST_TEXT_BYTES, NULL);

	fputs(text ?: "", stderr);
	return code <= OUTCOME_BAD || code == OUTCOME_SKIP ? (enum outcome)code : OUTCOME_ABORT;
}

static enum outcome measure(struct bisection *bisection, const struct words *sides)
{
	AUTO_FREE char *result = xasprintf("%s.json", bisection->stem),
		       *output = xasprintf("%s.txt", bisection->stem);
	const int64_t start_ns = now_ns();
	AUTO_WORDS argv = { 0 };
	struct error err;

	words_give(&argv, own_path());
	words_add_all(&argv, WORDS(bisection->passed.command->name, "--bisect", "-o", result));
	words_append(&argv, sides);
	add_passed(&argv, bisection);

	const enum outcome outcome = run_child(&argv, output);

	bisection->took_ns = now_ns() - start_ns;
	document_free(&bisection->doc);
	if (outcome == OUTCOME_ABORT || (outcome == OUTCOME_SKIP && access(result, F_OK)))
		return outcome;
	if (document_load(&bisection->doc, result, &err))
		return (enum outcome)exit_with(OUTCOME_ABORT, &err);
	return bisection->growth ? bisection_judge_growth(bisection) : outcome;
}

/* False, with the reason said, if there is to be no further try. */
static bool raise_pairs(struct bisection *bisection, size_t tries)
{
	size_t had;
	const size_t wanted = bisection->counts || !bisection->doc.nr_results
				      ? 0
				      : bisection_forecast(bisection, &had);

	if (!wanted)
		return false;
	if (option_given(&bisection->passed, OPT_BUDGET)) {
		say("a larger --budget may settle it");
	} else if (!bisection->most_pairs) {
		say("about %zu pairs may settle it; raise --pairs, or give --max-pairs", wanted);
	} else if (had >= bisection->most_pairs) {
		say("about %zu pairs may settle it, but --max-pairs is %zu", wanted,
		    bisection->most_pairs);
	} else if (tries == MOST_TRIES) {
		say("%zu measurements have not settled it; --pairs %zu after -- may", tries,
		    wanted);
	} else {
		bisection->pairs = MIN(wanted, bisection->most_pairs);
		say("%zu pairs do not settle it; measuring anew with %zu, which takes about %.0f s",
		    had, bisection->pairs,
		    ceil((double)bisection->took_ns / NS_PER_S * (double)bisection->pairs /
			 (double)had));
		return true;
	}
	return false;
}

static void set_aside(const char *stem, size_t tries)
{
	for (const char *const *ending = WORDS("json", "txt"); *ending; ending++) {
		AUTO_FREE char *from = xasprintf("%s.%s", stem, *ending),
			       *to = xasprintf("%s.try%zu.%s", stem, tries, *ending);

		rename(from, to);
	}
}

/*
 * The workspace is free while kernels are measured. Asking for a kernel again keeps it from being
 * pruned.
 */
static int build_side(struct bisection *bisection, struct words *sides,
		      const struct revision *revision, const char *label, struct error *err)
{
	AUTO_WORKSPACE workspace = { 0 };
	AUTO_FREE char *kernel = NULL;

	if (workspace_open(&workspace, &bisection->recipe, bisection->commits.top, err))
		return -1;

	const bool is_new = !words_have(&bisection->built, revision->commit);

	bisection->build_failure =
		kernel_build(&kernel, &workspace, revision, bisection->rebuilds && is_new, err);
	words_add_once(&bisection->built, revision->commit);

	AUTO_FREE char *log = bisection->build_failure ? workspace_log(&workspace)
						       : xasprintf("%s/build.log", kernel);
	AUTO_FREE char *copy = xasprintf("%s/%s.build.log", bisection->results, revision->label);
	AUTO_FREE char *text = is_new ? read_file(log, MOST_TEXT_BYTES, NULL) : NULL;
	struct error lost;

	if (text && replace_file(copy, text, strlen(text), &lost))
		say_warning("%s", lost.text);
	if (!bisection->build_failure)
		add_side(sides, bisection, kernel, label);
	return bisection->build_failure;
}

/* Each try stands alone, since adding pairs until a verdict appears would find one by chance. */
enum outcome bisection_step(struct bisection *bisection, size_t baseline, size_t commit)
{
	const struct revision *before = &bisection->commits.at[baseline],
			      *after = &bisection->commits.at[commit];
	AUTO_WORDS sides = { 0 };
	struct error err;

	free(bisection->stem);
	bisection->stem =
		xasprintf("%s/%02zu-%s", bisection->results, ++bisection->nr_steps, after->label);
	bisection->build_failure = 0;
	if (build_side(bisection, &sides, before, baseline ? before->label : "good", &err) ||
	    build_side(bisection, &sides, after, after->label, &err))
		return (enum outcome)exit_with(
			bisection->build_failure && !interrupted() ? OUTCOME_SKIP : OUTCOME_ABORT,
			&err);
	for (size_t tries = 1;; tries++) {
		const enum outcome outcome = measure(bisection, &sides);

		if (outcome != OUTCOME_SKIP || !raise_pairs(bisection, tries))
			return outcome;
		set_aside(bisection->stem, tries);
	}
}
