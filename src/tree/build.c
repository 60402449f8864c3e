/* From a commit to a kernel that is kept. */
#include "tree/tree.h"
#include "util/capture.h"
#include "util/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#define MOST_LOG_BYTES ((size_t)256 << 20)
#define MOST_ERROR_LINES 20

struct build {
	const struct workspace *workspace;
	const char *commit;
	int log;
	struct error *err;
};

static char *in_source(const struct build *build, const char *path)
{
	return xasprintf("%s/%s", build->workspace->source, path);
}

static char *in_objects(const struct build *build, const char *path)
{
	return xasprintf("%s/%s%s", build->workspace->source, build->workspace->recipe->objects,
			 path);
}

static int run(const struct build *build, bool by_make, const char *const *words)
{
	AUTO_WORDS argv = { 0 };

	if (by_make)
		recipe_add_make(&argv);
	if (by_make && *build->workspace->recipe->objects)
		words_add(&argv, "O=%s", build->workspace->recipe->objects);
	words_add_all(&argv, words);
	return workspace_run(build->workspace, &argv, build->log, build->err);
}

/*
 * A new string with only the last setting of each option. Old kernels would let an earlier one
 * stand if it is part of a choice, as that of the allocator is.
 */
static char *without_repeats(const char *text)
{
	AUTO_JSON *last = json_object();
	AUTO_WORDS lines = { 0 }, kept = { 0 };
	const char *option;
	json_t *line;

	words_split(&lines, text, "\n");
	for (size_t i = 0; i < lines.count; i++) {
		const char *name = lines.at[i] + strspn(lines.at[i], "# ");
		const bool sets = text_starts(name, "CONFIG_") &&
				  (name == lines.at[i] || strstr(name, " is not set"));
		AUTO_FREE char *key =
			sets ? xstrndup(name, strcspn(name, "= ")) : xasprintf("%zu", i);

		json_object_del(last, key);
		json_object_set_new_nocheck(last, key, json_string_nocheck(lines.at[i]));
	}
	json_object_foreach(last, option, line)
		words_add(&kept, "%s\n", json_string_value(line));
	return words_take(&kept, "");
}

static int write_config(const struct build *build, const char *settings)
{
	AUTO_FREE char *text =
		build->workspace->recipe->as_is ? xstrdup(settings) : without_repeats(settings);
	AUTO_FREE char *path = in_objects(build, ".config");
	AUTO_FREE char *directory = in_objects(build, "");

	return run(build, false, WORDS("mkdir", "-p", directory))
		       ?: replace_file(path, text, strlen(text), build->err);
}

/* A new string: what a .config starts from, which no earlier build has a part in. */
static char *small_config(const struct build *build)
{
	AUTO_FREE char *path = in_objects(build, ".config");
	AUTO_FREE char *tiny = run(build, true, WORDS("tinyconfig"))
				       ? NULL
				       : read_file(path, MOST_LOG_BYTES, NULL);

	return tiny ? xasprintf("%s%s%s%s# CONFIG_LOCALVERSION_AUTO is not set\n", tiny,
				embedded_find("guest.config")->start,
				embedded_find("small.config")->start,
				embedded_find("lines.config")->start)
		    : NULL;
}

/* That takes several runs of make, and so is kept for as long as no Kconfig file changes. */
static int configure_small(const struct build *build)
{
	AUTO_FREE char *files =
		git_in(build->workspace->source,
		       WORDS("ls-files", "-s", "--", "*Kconfig*", "*.config", "scripts/kconfig"),
		       build->err);
	AUTO_FREE char *path =
		xasprintf("%s/config-%016" PRIx64, build->workspace->dir, text_hash(0, files));
	AUTO_FREE char *text =
		files ? read_file(path, MOST_LOG_BYTES, NULL) ?: small_config(build) : NULL;

	return !text ? -1 : replace_file(path, text, strlen(text), build->err) ?: write_config(build, text);
}

static int copy(const struct build *build, const char *from, const char *to)
{
	return run(build, false, WORDS("install", "-D", "--", from, to));
}

/* What lies beside the user's tree is linked, and what lies in it is copied. */
static int provide(const struct build *build, const char *input)
{
	const size_t up = strlen("../");
	const bool is_beside = text_starts(input, "../");
	AUTO_FREE char *name =
		xstrndup(input, is_beside ? up + strcspn(input + up, "/") : strlen(input));
	AUTO_FREE char *from = xasprintf("%s/%s", build->workspace->top, name),
		       *to = in_source(build, name);

	if (!is_beside)
		return copy(build, from, name);
	return symlink(from, to) && errno != EEXIST
		       ? error_set(build->err, "cannot link %s: %s", name, strerror(errno))
		       : 0;
}

/* Without the products of the last build, one that fails with status 0 cannot pass for done. */
static int prepare(const struct build *build)
{
	const struct recipe *recipe = build->workspace->recipe;
	AUTO_FREE char *config = in_objects(build, ".config"),
		       *kconfig = in_source(build, "Kconfig");

	unlink(config);
	for (size_t i = 0; i < recipe->products.count; i++) {
		AUTO_FREE char *path = in_source(build, recipe->products.at[i]);

		unlink(path);
	}

	AUTO_FREE char *said =
		git_in(build->workspace->source,
		       WORDS("checkout", "-q", "-f", "--detach", build->commit), build->err);
	int ret = said ? 0 : -1;

	for (size_t i = 0; !ret && i < recipe->inputs.count; i++)
		ret = provide(build, recipe->inputs.at[i]);
	if (ret || recipe->config)
		return ret ?: write_config(build, recipe->config);
	return recipe->as_is || access(kconfig, F_OK) ? 0 : configure_small(build);
}

/* Our make knows nothing of the compiler in the user's command, and would drop its options. */
static int compile(const struct build *build)
{
	const char *command = build->workspace->recipe->command;
	struct cpus cpus;

	cpus_allowed(&cpus);

	AUTO_FREE char *jobs = xasprintf("-j%u", cpus_count(&cpus));

	if (command)
		return run(build, false, WORDS("sh", "-c", command));
	return run(build, true, WORDS("olddefconfig")) ?: run(build, true, WORDS(jobs, "bzImage"));
}

char *kernel_product(const char *kernel, const struct recipe *recipe, size_t nth)
{
	return nth ? xasprintf("%s/%zu/%s", kernel, nth, basename(recipe->products.at[nth]))
		   : xasprintf("%s/bzImage", kernel);
}

/* The directory appears only when it is whole. */
static int keep(const struct build *build, const char *kernel)
{
	const struct recipe *recipe = build->workspace->recipe;
	AUTO_FREE char *draft = xasprintf("%s/kernel.part", build->workspace->dir),
		       *log = workspace_log(build->workspace);
	AUTO_WORDS others = { 0 };

	remove_tree(draft);
	for (size_t i = 0; i < recipe->products.count; i++) {
		AUTO_FREE char *from = in_source(build, recipe->products.at[i]),
			       *to = kernel_product(draft, recipe, i);

		if (access(from, F_OK)) {
			error_format(build->err, "it ended with status 0, but left no %s%s",
				     recipe->products.at[i], i ? "" : "; see --image");
			return BUILD_LEFT_NOTHING;
		}
		if (copy(build, from, to))
			return BUILD_FAILED;
	}
	for (const char *const *name = WORDS("vmlinux", ".config", "modules.builtin"); *name;
	     name++)
		words_give(&others, in_objects(build, *name));
	words_add(&others, "%s", log);
	for (size_t i = 0; i < others.count; i++)
		if (!access(others.at[i], F_OK) && copy(build, others.at[i], draft))
			return BUILD_FAILED;
	if (rename(draft, kernel))
		return error_set(build->err, "cannot keep it in %s: %s", kernel, strerror(errno));
	return 0;
}

/* From the line before the first error on, or else the end. */
static void show_errors(const char *path)
{
	AUTO_FREE char *text = read_file(path, MOST_LOG_BYTES, NULL);
	AUTO_WORDS lines = { 0 };
	size_t first = 0;

	words_split(&lines, text ?: "", "\n");
	while (first < lines.count && !strcasestr(lines.at[first], "error:") &&
	       !strstr(lines.at[first], "undefined reference"))
		first++;
	if (first == lines.count)
		first = lines.count > MOST_ERROR_LINES ? lines.count - MOST_ERROR_LINES : 0;
	else if (first)
		first--;
	for (size_t i = first; i < lines.count && i < first + MOST_ERROR_LINES; i++)
		say("| %.500s", lines.at[i]);
}

static int build_anew(const struct workspace *workspace, const struct revision *revision,
		      const char *kernel, struct error *err)
{
	AUTO_FREE char *path = workspace_log(workspace);
	AUTO_CLOSE int log = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600);
	const struct build build = { workspace, revision->commit, log, err };
	const int64_t start_ns = now_ns();

	if (log < 0)
		return error_set(err, "cannot write %s: %s", path, strerror(errno));
	say("building %s%s%s; the log is %s", revision->label, revision->subject ? " " : "",
	    revision->subject ?: "", path);

	const int ret = prepare(&build) ?: compile(&build) ?: keep(&build, kernel);

	if (interrupted())
		return error_set(err, "interrupted while building");
	if (ret) {
		show_errors(path);
		error_format(err, "the build of %s failed: %s", revision->label, err->text);
	} else {
		say("built it in %.0f s", (double)(now_ns() - start_ns) / NS_PER_S);
	}
	return ret;
}

int kernel_build(char **kernel, const struct workspace *workspace, const struct revision *revision,
		 bool anew, struct error *err)
{
	/* The user's own configuration may put the commit into the kernel's version. */
	AUTO_FREE char *name = xasprintf("%s^{%s}", revision->commit,
					 workspace->recipe->as_is ? "commit" : "tree");
	AUTO_FREE char *source = git_in(workspace->source, WORDS("rev-parse", name), err);

	*kernel = NULL;
	if (!source)
		return BUILD_FAILED;
	/* Its debug information has the path of the workspace. */
	*kernel = xasprintf("%s/" KERNEL_PREFIX "%016" PRIx64, workspace->cache,
			    text_hash(text_hash(0, workspace->dir), source));

	AUTO_FREE char *image = kernel_product(*kernel, workspace->recipe, 0);

	if (!anew && !access(image, R_OK) && !utimensat(AT_FDCWD, *kernel, NULL, 0))
		return 0;
	remove_tree(*kernel);
	return build_anew(workspace, revision, *kernel, err);
}
