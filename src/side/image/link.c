#include "side/image/link.h"

#include "side/image/image.h"
#include "util/capture.h"
#include "util/clock.h"
#include "util/file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* As for the benchmarks that are built in. */
#define USUAL_FLAGS "-O2 -g -Wall -falign-functions=64 -pthread"
/* Only for files that use our headers. Empty, it agrees with a file's own. */
#define FOR_OUR_HEADERS " -D_GNU_SOURCE="
/* For the copy of a case that is counted. */
#define STEPPING " -w -fsanitize-coverage=trace-pc"
/* objcopy has to find the symbols in the object. */
#define NEEDED_FLAGS "-fno-lto -fno-common -x c"

static const char *const case_symbols[] = { "testcase", "testcase_prepare", "testcase_cleanup",
					    "testcase_description" };

struct build {
	char *kit; /* the directory with syscost.o, its flags and its headers */
	char *headers;
	struct words compiler, compile_flags, link_flags;
	struct words paths, hashes, modes; /* of the files; a mode is how to compile one */
	struct words cases;		   /* the paths of those that may have a testcase() */
	uint64_t libraries;		   /* the hash of the user's own in $LDLIBS, or 0 */
	uint64_t key;
};

static char *find_kit(struct error *err)
{
	static const char *const places[] = { "kit", "../lib/syscost" };
	char *own = own_path(), *kit = NULL;

	for (size_t i = 0; own && !kit && i < ARRAY_SIZE(places); i++) {
		AUTO_FREE char *object =
			xasprintf("%.*s%s/syscost.o", (int)(basename(own) - own), own, places[i]);

		if (!access(object, R_OK))
			kit = xstrndup(object, (size_t)(basename(object) - object) - 1);
	}
	free(own);
	if (!kit)
		error_format(err, "--bench needs lib/syscost beside the directory of this program; "
				  "install syscost, or run it where it was built");
	return kit;
}

static int add_variable(struct words *words, const char *name, struct error *err)
{
	return words_split_shell(words, getenv(name) ?: "", err)
		       ? error_set(err, "$%s: %s", name, err->text)
		       : 0;
}

static int prepare(struct build *build, struct error *err)
{
	struct stat st = { 0 };

	build->kit = find_kit(err);
	if (!build->kit || add_variable(&build->compiler, "CC", err))
		return -1;
	if (!build->compiler.count)
		words_add(&build->compiler, "cc");
	build->headers = xasprintf("%s/include", build->kit);
	words_add(&build->compile_flags, "@%s/compile.flags", build->kit);
	words_add(&build->compile_flags, "-I%s", build->headers);
	words_split(&build->compile_flags, USUAL_FLAGS, " ");
	words_add(&build->link_flags, "%s/syscost.o", build->kit);
	stat(build->link_flags.at[0], &st);
	words_add(&build->link_flags, "@%s/link.flags", build->kit);
	if (add_variable(&build->compile_flags, "CFLAGS", err) ||
	    add_variable(&build->link_flags, "LDLIBS", err))
		return -1;
	words_split(&build->compile_flags, NEEDED_FLAGS, " ");

	AUTO_FREE char *facts = xasprintf("%s %ld %ld.%ld %s %s %s", build->kit, (long)st.st_size,
					  st.st_ctim.tv_sec, st.st_ctim.tv_nsec, getenv("CC") ?: "",
					  getenv("CFLAGS") ?: "", getenv("LDLIBS") ?: "");

	build->key = text_hash(0, facts);
	return 0;
}

/* Empties argv. Messages go to stderr, and so does the output unless text is there to take it. */
static int run(struct words *argv, char **text, const char *failure, const char *name,
	       struct error *err)
{
	struct child child = { .how = { .argv = argv->at, .err = STDERR_FILENO },
			       .name = name,
			       .most_bytes = text ? MOST_SOURCE_BYTES : 0 };
	const int ret = child_run(&child, err);

	words_free(argv);
	if (text)
		*text = child.output;
	if (ret == CHILD_NOT_STARTED)
		return error_set(err, "--bench needs a C compiler and binutils: %s", err->text);
	return ret ? error_set(err, "--bench: %s %s", name, failure) : 0;
}

static int compile(const struct build *build, const char *path, const char *how, const char *object,
		   char **text, struct error *err)
{
	struct words argv = { 0 };

	words_append(&argv, &build->compiler);
	words_append(&argv, &build->compile_flags);
	words_split(&argv, how, " ");
	words_add(&argv, "%s", path);
	if (object)
		words_add(&argv, "-o%s", object);
	return run(&argv, text, "does not compile", path, err);
}

static bool is_of_system(const struct build *build, const char *path)
{
	AUTO_FREE char *real = realpath(path, NULL), *kit = realpath(build->kit, NULL);

	return !real || text_starts(real, "/lib") || text_starts(real, "/usr/lib") ||
	       (kit && text_starts(real, kit));
}

static void add_library(struct build *build, const char *path)
{
	struct stat st = { 0 };
	uint64_t hash;

	stat(path, &st);
	build->key = text_hash(build->key + (uint64_t)st.st_ctim.tv_sec * NS_PER_S +
				       (uint64_t)st.st_ctim.tv_nsec,
			       path);
	if (!is_of_system(build, path) && file_hash(path, &hash))
		build->libraries = 3 * build->libraries + hash;
}

/* Only the linker knows which files $LDLIBS comes to, so it is asked. */
static int add_libraries(struct build *build, struct error *err)
{
	AUTO_WORDS argv = { 0 }, paths = { 0 };
	AUTO_FREE char *text = NULL;

	if (!*(getenv("LDLIBS") ?: ""))
		return 0;
	words_append(&argv, &build->compiler);
	words_split(&argv, "-o/dev/null -Wl,--trace", " ");
	words_append(&argv, &build->link_flags);
	if (run(&argv, &text, "does not link", "$LDLIBS", err))
		return -1;
	words_split(&paths, text, "\n");
	for (size_t i = 0; i < paths.count; i++)
		add_library(build, paths.at[i]);
	return 0;
}

static int add_file(struct build *build, const char *file, struct error *err)
{
	char *path = xasprintf(*file == '-' || *file == '@' ? "./%s" : "%s", file), *text = NULL;
	struct stat st;

	words_give(&build->paths, path);
	if (stat(path, &st))
		return error_set(err, "--bench '%s': %s", file, strerror(errno));
	if (!S_ISREG(st.st_mode) || (size_t)st.st_size > MOST_SOURCE_BYTES)
		return error_set(err, "--bench '%s': it is no file of up to 64 MiB", file);

	/* With -dD the output also holds the compiler's version. */
	if (compile(build, path, "-E -dD -w" FOR_OUR_HEADERS, NULL, &text, err))
		return -1;
	build->key = text_hash(build->key, text);
	words_add(&build->modes, strstr(text, "/include/syscost/") ? "-c" FOR_OUR_HEADERS : "-c");
	if (strstr(text, *case_symbols))
		words_add(&build->cases, "%s", path);
	words_add(&build->hashes, "%012" PRIx64,
		  (source_hash(text, build->headers) ^ build->libraries) >> 16);
	build->key = text_hash(build->key, build->hashes.at[build->hashes.count - 1]);
	free(text);
	return 0;
}

/* Files can then use any names, each other's and syscost's too. syscost/own.h has the new ones. */
static int isolate(const char *object, const char *prefix, size_t index, struct error *err)
{
	struct words argv = { 0 };

	words_split(&argv, "objcopy --redefine-sym=__sanitizer_cov_trace_pc=own_case_block", " ");
	words_add(&argv, "--rename-section=syscost_benches=%s_%zu", prefix, index);
	for (size_t i = 0; i < ARRAY_SIZE(case_symbols); i++) {
		words_add(&argv, "--redefine-sym=%s=%s_%zu_%s", case_symbols[i], prefix, index,
			  case_symbols[i]);
		words_add(&argv, "--keep-global-symbol=%s_%zu_%s", prefix, index, case_symbols[i]);
	}
	words_add(&argv, "%s", object);
	return run(&argv, NULL, "failed", "objcopy", err);
}

static int add_object(struct words *objects, const struct build *build, const char *dir,
		      size_t index, bool stepped, struct error *err)
{
	const char *prefix = stepped ? "stepped" : "own";
	AUTO_FREE char *how = xasprintf("%s%s", build->modes.at[index], stepped ? STEPPING : "");
	char *object = xasprintf("%s/%s-%zu.o", dir, prefix, index);

	words_give(objects, object);
	return compile(build, build->paths.at[index], how, object, NULL, err)
		       ?: isolate(object, prefix, index, err);
}

static int write_list(const struct build *build, const char *path, struct error *err)
{
	char *text;
	size_t length;
	FILE *out = xmemstream(&text, &length);

	fputs("#include <syscost/own.h>\n", out);
	for (size_t i = 0; i < build->paths.count; i++) {
		fprintf(out, "OWN_FILE(%zu, \"", i);
		for (const char *c = basename(build->paths.at[i]); *c; c++)
			fprintf(out, "\\%03o", (unsigned char)*c);
		fprintf(out, "\", \"%s\");\n", build->hashes.at[i]);
	}
	fclose(out);

	const int ret = replace_file(path, text, length, err);

	free(text);
	return ret;
}

static int make_program(const char *dir, void *context, struct error *err)
{
	const struct build *build = context;
	AUTO_FREE char *list = xasprintf("%s/list.c", dir), *object = xasprintf("%s/list.o", dir);
	AUTO_WORDS argv = { 0 };
	int ret = write_list(build, list, err)
			  ?: compile(build, list, "-c" FOR_OUR_HEADERS, object, NULL, err);

	words_append(&argv, &build->compiler);
	words_add(&argv, "-o%s/syscost", dir);
	for (size_t i = 0; !ret && i < build->paths.count; i++) {
		ret = add_object(&argv, build, dir, i, false, err);
		if (!ret && words_have(&build->cases, build->paths.at[i]))
			ret = add_object(&argv, build, dir, i, true, err);
	}
	words_add(&argv, "%s", object);
	words_append(&argv, &build->link_flags);
	ret = ret
		      ?: run(&argv, NULL, "do not link; $LDLIBS names further libraries",
			     "the files", err);
	return ret;
}

char *link_own_program(const struct words *files, struct error *err)
{
	struct build build = { 0 };
	int ret = prepare(&build, err) ?: add_libraries(&build, err);

	for (size_t i = 0; !ret && i < files->count; i++)
		ret = add_file(&build, files->at[i], err);

	AUTO_FREE char *dir =
		ret ? NULL : cache_get(build.key, "syscost", make_program, &build, err);
	char *program = dir ? xasprintf("%s/syscost", dir) : NULL;

	free(build.kit);
	free(build.headers);
	words_free(&build.compiler);
	words_free(&build.compile_flags);
	words_free(&build.link_flags);
	words_free(&build.paths);
	words_free(&build.hashes);
	words_free(&build.modes);
	words_free(&build.cases);
	return program;
}
