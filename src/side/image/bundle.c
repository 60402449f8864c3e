#include "side/image/bundle.h"

#include "util/capture.h"
#include "util/file.h"

#include <stdlib.h>
#include <string.h>

#define ARROW " => "
#define BETWEEN_WORDS " \t\r\n;|&()<>`'\"=#!"
#define MOST_SCRIPT_BYTES 65536

static bool has(const struct bundle *bundle, const char *path)
{
	for (size_t i = 0; i < bundle->count; i++)
		if (bundle->at[i].path && text_is(bundle->at[i].path, path))
			return true;
	return false;
}

static int carry(struct bundle *bundle, const char *from, const char *to, char **loader,
		 struct error *err)
{
	struct image image;

	if (image_of_program(&image, from, loader, err))
		return error_set(err, "cannot copy %s: %s", from, err->text);
	*PUSH(bundle->at, bundle->count) = (struct carried){ xstrdup(to), image };
	return 0;
}

static int carry_library(struct bundle *bundle, const char *from, const char *to, struct error *err)
{
	AUTO_FREE char *loader = NULL;

	return has(bundle, to) ? 0 : carry(bundle, from, to, &loader, err);
}

/* The loader prints "NAME => PATH (ADDRESS)" for each library. */
static int list_libraries(struct words *paths, const char *loader, const char *program,
			  struct error *err)
{
	AUTO_WORDS argv = { 0 }, lines = { 0 };

	words_add(&argv, "%s", loader);
	words_add(&argv, "--list");
	words_add(&argv, "%s", program);

	struct child child = { .how.argv = argv.at,
			       .name = "its loader",
			       .patience_ns = BRIEF_NS,
			       .most_bytes = BRIEF_BYTES };

	if (child_run(&child, err))
		return error_set(err, "cannot list the libraries of %s: %s", program, err->text);
	words_split(&lines, child.output, "\n");
	free(child.output);
	for (size_t i = 0; i < lines.count; i++) {
		const char *path = strstr(lines.at[i], ARROW "/"), *end = strrchr(lines.at[i], ' ');

		if (path && end > path + strlen(ARROW))
			words_give(paths, xstrndup(path + strlen(ARROW),
						   (size_t)(end - path) - strlen(ARROW)));
	}
	return 0;
}

/* All go beside the C library, where the loader looks even without its cache. */
static int add_libraries(struct bundle *bundle, const char *loader, const char *program,
			 struct error *err)
{
	AUTO_WORDS paths = { 0 };
	const char *libc = loader;
	int ret = carry_library(bundle, loader, loader, err)
			  ?: list_libraries(&paths, loader, program, err);

	for (size_t i = 0; i < paths.count; i++)
		if (text_starts(basename(paths.at[i]), "libc.so"))
			libc = paths.at[i];
	for (size_t i = 0; !ret && i < paths.count; i++) {
		AUTO_FREE char *to = path_beside(libc, basename(paths.at[i]));

		ret = carry_library(bundle, paths.at[i], to, err);
	}
	return ret;
}

static int add(struct bundle *bundle, const char *from, const char *to, struct error *err)
{
	char *loader;
	int ret = carry(bundle, from, to, &loader, err);

	if (!ret && loader)
		ret = add_libraries(bundle, loader, from, err);
	free(loader);
	return ret;
}

/* One that is left over from another build would run other rows, or speak another protocol. */
static bool is_of_this_build(const char *path)
{
	static bool warned;

	if (program_holds(path, syscost_build))
		return true;
	if (!warned)
		say_warning("%s is from another build of syscost, and is not used", path);
	warned = true;
	return false;
}

int bundle_of_syscost(struct bundle *bundle, const char *other, struct error *err)
{
	AUTO_FREE char *own = xstrdup(other) ?: own_path();

	if (!own)
		return error_set(err, "cannot find the syscost program itself");

	AUTO_FREE char *beside = path_beside(own, "syscost-static");
	const bool take_beside =
		!program_is_static(own) && program_is_static(beside) && is_of_this_build(beside);

	return add(bundle, take_beside ? beside : own, NULL, err);
}

void bundle_add_bundle(struct bundle *bundle, const struct bundle *more, const char *to)
{
	for (const struct carried *at = more->at; at < more->at + more->count; at++)
		if (!at->path || !has(bundle, at->path))
			*PUSH(bundle->at, bundle->count) =
				(struct carried){ xstrdup(at->path ?: to),
						  image_share(&at->image) };
}

int bundle_add_file(struct bundle *bundle, const char *from, const char *to, struct error *err)
{
	struct image image;

	if (image_of_file(&image, from, err))
		return error_set(err, "cannot copy %s: %s", from, err->text);
	*PUSH(bundle->at, bundle->count) = (struct carried){ xstrdup(to), image };
	return 0;
}

/* Adds the words of a script to the names. */
static void add_program(struct bundle *bundle, const char *name, struct words *names)
{
	AUTO_FREE char *to = xasprintf(*name == '/'	   ? "%s"
				       : strchr(name, '/') ? "/%s"
							   : "/bin/%s",
				       name);
	AUTO_FREE char *from = has(bundle, to) ? NULL : find_program(name), *script = NULL;
	struct error ignored;

	if (from && add(bundle, from, to, &ignored))
		script = read_file(from, MOST_SCRIPT_BYTES, NULL);
	if (text_starts(script, "#!") && !bundle_add_file(bundle, from, to, &ignored))
		words_split(names, script, BETWEEN_WORDS);
}

void bundle_add_command(struct bundle *bundle, const struct words *argv)
{
	AUTO_WORDS names = { 0 };

	words_append(&names, argv);
	for (size_t i = 0; i < argv->count; i++)
		words_split(&names, argv->at[i], BETWEEN_WORDS);
	for (size_t i = 0; i < names.count; i++)
		add_program(bundle, names.at[i], &names);
}

uint64_t bundle_hash(const struct bundle *bundle)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < bundle->count; i++)
		hash += image_hash(&bundle->at[i].image);
	return hash;
}

struct bundle bundle_share(const struct bundle *bundle)
{
	struct bundle shared = { 0 };

	bundle_add_bundle(&shared, bundle, NULL);
	return shared;
}

void bundle_free(struct bundle *bundle)
{
	for (size_t i = 0; i < bundle->count; i++) {
		free(bundle->at[i].path);
		image_close(&bundle->at[i].image);
	}
	free(bundle->at);
	*bundle = (struct bundle){ 0 };
}
