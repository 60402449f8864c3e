/* All that decides what a commit is built into. */
#include "tree/tree.h"
#include "util/capture.h"
#include "util/file.h"
#include "util/text_file.h"

#include <string.h>

#define MOST_CONFIG_MIB 16

/* The kernel's Makefile takes these from its command line only. */
static const char *const tool_variables[] = { "CC", "LD", "HOSTCC" };
static const char *const flag_variables[] = { "LLVM",	 "LLVM_IAS",  "CROSS_COMPILE",
					      "KCFLAGS", "KCPPFLAGS", "KAFLAGS" };

void recipe_add_environment(struct words *argv)
{
	words_split(argv,
		    "env -u KBUILD_OUTPUT -u KCONFIG_CONFIG -u KCONFIG_ALLCONFIG -u MAKEFLAGS -u O "
		    "-u GIT_DIR -u GIT_WORK_TREE -u GIT_INDEX_FILE "
		    "LOCALVERSION= KBUILD_BUILD_VERSION=1 KBUILD_BUILD_TIMESTAMP=2018-01-03 "
		    "KBUILD_BUILD_USER=syscost KBUILD_BUILD_HOST=syscost",
		    " ");
}

void recipe_add_make(struct words *argv)
{
	words_split(argv, "make ARCH=x86_64", " ");
	for (size_t i = 0; i < ARRAY_SIZE(tool_variables); i++) {
		const char *value = getenv(tool_variables[i]);

		if (value && *value)
			words_add(argv, "%s=%s", tool_variables[i], value);
	}
}

/* A new string. LLVM may be 1, a suffix such as -19, or a directory. */
static char *tool_named(const char *variable, const char *gnu, const char *llvm)
{
	const char *given = getenv(variable), *choice = getenv("LLVM");

	if (given && *given)
		return xstrdup(given);
	if (!choice || !*choice)
		return xasprintf("%s%s", getenv("CROSS_COMPILE") ?: "", gnu);
	return xasprintf("%s%s%s", strchr(choice, '/') ? choice : "", llvm,
			 *choice == '-' ? choice : "");
}

/* Each word of "ccache gcc" is a program. */
static void need(struct words *missing, const char *command, const char *package)
{
	AUTO_WORDS words = { 0 };

	words_split(&words, command, " ");
	for (size_t i = 0; i < words.count && *words.at[i] != '-'; i++) {
		AUTO_FREE char *path = find_program(words.at[i]);

		if (!path)
			words_add(missing,
				  package && !text_is(package, words.at[i]) ? "%s (in %s)" : "%s",
				  words.at[i], package);
	}
}

static int check_tools(const struct recipe *recipe, struct error *err)
{
	AUTO_FREE char *compiler = tool_named("CC", "gcc", "clang"),
		       *linker = tool_named("LD", "ld", "ld.lld");
	struct words missing = { 0 };

	need(&missing, "addr2line readelf", "binutils");
	need(&missing, "mke2fs", "e2fsprogs");
	if (!recipe->command) {
		need(&missing, "make flex bison bc", NULL);
		need(&missing, compiler, NULL);
		need(&missing, linker, strstr(linker, "lld") ? "lld" : "binutils");
		if (access("/usr/include/gelf.h", F_OK))
			words_add(&missing, "gelf.h (in libelf-dev or elfutils-libelf-devel)");
	}

	AUTO_FREE char *list = words_take(&missing, ", ");

	return *list ? error_set(err,
				 "building and counting a kernel takes what is missing here: %s",
				 list)
		     : 0;
}

static uint64_t hash_version(uint64_t hash, const char *command)
{
	AUTO_WORDS argv = { 0 };

	words_split(&argv, command, " ");

	AUTO_FREE char *text = program_version(&argv);

	return text_hash(text_hash(hash, command), text);
}

/* The user's command can choose any compiler, so all that it is likely to choose count. */
static uint64_t hash_tools(uint64_t hash, const struct recipe *recipe)
{
	AUTO_FREE char *compiler = tool_named("CC", "gcc", "clang"),
		       *linker = tool_named("LD", "ld", "ld.lld");
	AUTO_WORDS tools = { 0 }, words = { 0 };

	words_add_all(&tools, WORDS(compiler, linker));
	if (recipe->command)
		words_add_all(&tools, WORDS("gcc", "clang", "ld", "ld.lld"));
	words_split(&words, recipe->command ?: "", " \t\n;&|()<>\"'");
	for (size_t i = 0; i < words.count; i++) {
		if (text_starts(words.at[i], "CC="))
			words_add(&tools, "%s", words.at[i] + strlen("CC="));
		if (text_starts(words.at[i], "LLVM=-"))
			words_add(&tools, "clang%s", words.at[i] + strlen("LLVM="));
	}
	for (size_t i = 0; i < tools.count; i++)
		hash = hash_version(hash, tools.at[i]);
	for (size_t i = 0; i < ARRAY_SIZE(flag_variables); i++)
		hash = text_hash(hash + 1, getenv(flag_variables[i]));
	return hash;
}

/* Of two settings the later one counts. A version from git would differ between any two commits. */
static int choose_config(struct recipe *recipe, const char *top, const char *path,
			 struct error *err)
{
	AUTO_FREE char *own = xasprintf("%s/%s.config", top, recipe->objects);
	size_t length;

	if (!path && recipe->command && !access(own, F_OK))
		path = own;
	if (!path)
		return 0;

	AUTO_FREE char *text = text_load(path, MOST_CONFIG_MIB, &length, err);

	if (!text)
		return error_set(err, "the configuration: %s", err->text);
	if (!strstr(text, "CONFIG_"))
		return error_set(err, "%s sets no CONFIG_ option", path);
	for (char *at = text; (at = strchr(at, '\r'));)
		*at = '\n';
	if (recipe->as_is)
		recipe->config = xstrdup(text);
	else
		recipe->config = xasprintf("%s\n%s%s# CONFIG_LOCALVERSION_AUTO is not set\n", text,
					   embedded_find("guest.config")->start,
					   strstr(text, "\nCONFIG_DEBUG_INFO=y")
						   ? ""
						   : embedded_find("lines.config")->start);
	return 0;
}

/* Each is removed before a build, so none may lead out of the workspace. */
static int check_products(const struct words *products, struct error *err)
{
	for (size_t i = 0; i < products->count; i++) {
		const char *path = products->at[i];

		if (!*path || *path == '/' ||
		    strstr(path + (text_starts(path, "../") ? 3 : 0), ".."))
			return error_set(err,
					 "kernels are built in a copy of the tree, so what a build "
					 "leaves has to lie in the tree or beside it, as ../build "
					 "does, and not at '%s'",
					 path);
	}
	return 0;
}

int recipe_complete(struct recipe *recipe, const char *top, const char *config, struct error *err)
{
	AUTO_FREE char *kconfig = xasprintf("%s/Kconfig", top);
	const char *image = *recipe->products.at, *below = strstr(image, BOOT_DIRECTORY);

	recipe->objects = xstrndup(image, below ? (size_t)(below - image) : 0);
	if (!recipe->command && !text_is(image, DEFAULT_IMAGE))
		return error_set(err, "--image is for --build");
	if (!recipe->command && access(kconfig, F_OK))
		return error_set(err,
				 "%s has no Kconfig, and so is no kernel's tree; --build takes "
				 "another way to build",
				 top);
	if (check_products(&recipe->products, err) ||
	    (!recipe->as_is && check_tools(recipe, err)) || choose_config(recipe, top, config, err))
		return -1;
	recipe->key = text_hash(text_hash(recipe->as_is, recipe->command), recipe->config);
	for (size_t i = 0; i < recipe->products.count; i++)
		recipe->key = text_hash(recipe->key + 1, recipe->products.at[i]);
	for (const char *const *name = WORDS("guest.config", "small.config", "lines.config");
	     !recipe->config && !recipe->as_is && *name; name++)
		recipe->key = text_hash(recipe->key, embedded_find(*name)->start);
	recipe->key = hash_tools(recipe->key, recipe);
	recipe_find_inputs(recipe, top);
	return 0;
}

void recipe_free(struct recipe *recipe)
{
	free(recipe->config);
	free(recipe->objects);
	words_free(&recipe->products);
	words_free(&recipe->inputs);
}
