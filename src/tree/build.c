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

static int run(const struct build *build, bool by_make, const char *const *words)
{
	AUTO_WORDS argv = { 0 };

	if (by_make)
		recipe_add_make(&argv);
	words_add_all(&argv, words);
	return workspace_run(build->workspace, &argv, build->log, build->err);
}

static int write_config(const struct build *build, const char *text)
{
	AUTO_FREE char *path = in_source(build, ".config");

	return replace_file(path, text, strlen(text), build->err);
}

/* A new string: what a .config starts from, which no earlier build has a part in. */
static char *small_config(const struct build *build)
{
	AUTO_FREE char *path = in_source(build, ".config");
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

/* Without the products of the last build, one that fails with status 0 cannot pass for done. */
static int prepare(const struct build *build)
{
	const struct recipe *recipe = build->workspace->recipe;
	AUTO_FREE char *said =
		git_in(build->workspace->source,
		       WORDS("checkout", "-q", "-f", "--detach", build->commit), build->err);
	AUTO_FREE char *image = in_source(build, recipe->image),
		       *config = in_source(build, ".config"),
		       *kconfig = in_source(build, "Kconfig");

	if (!said)
		return -1;
	unlink(image);
	unlink(config);
	for (size_t i = 0; i < recipe->scripts.count; i++) {
		AUTO_FREE char *from =
			xasprintf("%s/%s", build->workspace->top, recipe->scripts.at[i]);

		if (copy(build, from, recipe->scripts.at[i]))
			return -1;
	}
	if (recipe->config)
		return write_config(build, recipe->config);
	return access(kconfig, F_OK) ? 0 : configure_small(build);
}

static int compile(const struct build *build)
{
	const char *command = build->workspace->recipe->command;
	AUTO_FREE char *kconfig = in_source(build, "Kconfig");
	struct cpus cpus;

	cpus_allowed(&cpus);

	AUTO_FREE char *jobs = xasprintf("-j%u", cpus_count(&cpus));

	if (!access(kconfig, F_OK) && run(build, true, WORDS("olddefconfig")))
		return -1;
	return command ? run(build, false, WORDS("sh", "-c", command))
		       : run(build, true, WORDS(jobs, "bzImage"));
}

/* The directory appears only when it is whole. With make O=DIR, the rest lies above the image. */
static int keep(const struct build *build, const char *kernel)
{
	const char *image = build->workspace->recipe->image,
		   *below = strstr(image, "arch/x86/boot/") ?: basename(image);
	AUTO_FREE char *draft = xasprintf("%s/kernel.part", build->workspace->dir);

	remove_tree(draft);
	for (const char *const *name = WORDS("bzImage", "vmlinux", ".config"); *name; name++) {
		const bool is_image = text_is(*name, "bzImage");
		AUTO_FREE char *from = is_image ? in_source(build, image)
						: xasprintf("%s/%.*s%s", build->workspace->source,
							    (int)(below - image), image, *name);
		AUTO_FREE char *to = xasprintf("%s/%s", draft, *name);

		if (is_image && access(from, F_OK))
			return error_set(build->err,
					 "it ended with status 0, but left no %s; see --image",
					 image);
		if (!access(from, F_OK) && copy(build, from, to))
			return -1;
	}
	if (rename(draft, kernel) && !is_directory(kernel))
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
	AUTO_FREE char *path = xasprintf("%s/build.log", workspace->dir);
	AUTO_CLOSE int log = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600);
	const struct build build = { workspace, revision->commit, log, err };
	const int64_t start_ns = now_ns();

	if (log < 0)
		return error_set(err, "cannot write %s: %s", path, strerror(errno));
	say("building %s%s%s; the log is %s", revision->label, revision->subject ? " " : "",
	    revision->subject ?: "", path);
	if (!prepare(&build) && !compile(&build) && !keep(&build, kernel)) {
		say("built it in %.0f s", (double)(now_ns() - start_ns) / NS_PER_S);
		return 0;
	}
	if (interrupted())
		return error_set(err, "interrupted while building");
	show_errors(path);
	return error_set(err, "the build of %s failed: %s", revision->label, err->text);
}

char *kernel_build(const struct workspace *workspace, const struct revision *revision,
		   struct error *err)
{
	AUTO_FREE char *name = xasprintf("%s^{tree}", revision->commit);
	AUTO_FREE char *tree = git_in(workspace->source, WORDS("rev-parse", name), err);

	if (!tree)
		return NULL;

	/* Its debug information has the path of the workspace. */
	AUTO_FREE char *kernel = xasprintf("%s/" KERNEL_PREFIX "%016" PRIx64, workspace->cache,
					   text_hash(text_hash(0, workspace->dir), tree));
	AUTO_FREE char *image = xasprintf("%s/bzImage", kernel);

	if (!access(image, R_OK) && !utimensat(AT_FDCWD, kernel, NULL, 0))
		return xstrdup(kernel);
	remove_tree(kernel);
	return build_anew(workspace, revision, kernel, err) ? NULL : xstrdup(kernel);
}
