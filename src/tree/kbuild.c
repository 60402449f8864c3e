/*
 * Which option keeps a line out of a kernel, according to the Makefiles and the #ifdefs around it.
 */
#include "tree/tree.h"

#include <string.h>

#define WORD "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
#define MOST_COMPOSITES 4

struct search {
	const char *dir, *commit, *config;
	struct words needed;
};

static char *read_at(const struct search *search, const char *directory, const char *name)
{
	AUTO_FREE char *object = xasprintf("%s:%s%s", search->commit, directory, name);
	struct error ignored;

	return git_in(search->dir, WORDS("cat-file", "blob", object), &ignored);
}

/* Adds the option that starts there, unless the configuration has it built in. */
static void require(struct search *search, const char *at)
{
	AUTO_FREE char *setting = at ? xasprintf("\n%.*s=y", (int)strspn(at, WORD), at) : NULL;

	if (setting && !strstr(search->config, setting))
		words_add_once(&search->needed, setting + 1);
}

/*
 * A new string: the left of the line of a Makefile that lists this, preferring one that is built.
 */
static char *variable_listing(struct search *search, char *makefile, const char *target)
{
	AUTO_WORDS lines = { 0 };
	char *variable = NULL;

	for (char *at = makefile; (at = strstr(at, "\\\n"));)
		at[0] = at[1] = ' ';
	words_split(&lines, makefile, "\n");
	for (size_t i = 0; i < lines.count; i++) {
		const char *equals = strchr(lines.at[i], '=');
		struct search trial = { .config = search->config };
		AUTO_WORDS words = { 0 };

		words_split(&words, equals ? equals + 1 : "", " \t");
		if (*lines.at[i] == '#' || !words_have(&words, target) || !strchr(lines.at[i], '-'))
			continue;

		char *left = xstrndup(lines.at[i] + strspn(lines.at[i], " \t"),
				      strcspn(lines.at[i] + strspn(lines.at[i], " \t"), " \t+:="));

		require(&trial, strstr(left, "CONFIG_"));
		if (!variable || !trial.needed.count) {
			free(variable);
			variable = xstrdup(left);
		}
		words_free(&trial.needed);
		free(left);
	}
	return variable;
}

/*
 * An object may be part of another, as in "ext4-y += inode.o" and "obj-$(CONFIG_EXT4_FS) +=
 * ext4.o".
 */
static bool follow_makefile(struct search *search, const char *directory, const char *first)
{
	AUTO_FREE char *makefile =
		read_at(search, directory, "Kbuild") ?: read_at(search, directory, "Makefile");
	AUTO_FREE char *target = xstrdup(first);

	for (int i = 0; makefile && i < MOST_COMPOSITES; i++) {
		AUTO_FREE char *variable = variable_listing(search, makefile, target);
		const char *dash =
			variable ? strstr(variable, "-$(") ?: strrchr(variable, '-') : NULL;

		if (!dash)
			return i > 0;
		require(search, strstr(variable, "CONFIG_"));
		free(target);
		target = xasprintf("%.*s.o", (int)(dash - variable), variable);
	}
	return makefile != NULL;
}

/* From its own directory up. A Makefile can list what lies several levels below it. */
static void follow_directories(struct search *search, const char *file)
{
	AUTO_FREE char *path = xasprintf("%.*s.o", (int)(strrchr(file, '.') - file), file);

	for (size_t cut = strlen(path) - 1; cut--;) {
		if (cut && path[cut - 1] != '/')
			continue;

		AUTO_FREE char *directory = xstrndup(path, cut);

		if (follow_makefile(search, directory, path + cut))
			path[cut] = '\0';
	}
}

/* Only the plain forms, which have one option and need it on. */
static const char *option_tested(const char *directive)
{
	const char *option = strstr(directive, "CONFIG_");
	const bool plain = !text_starts(directive, "ifndef") && !strpbrk(directive, "!|&<>=");

	return plain ? option : NULL;
}

static void follow_conditions(struct search *search, const char *file, long line)
{
	AUTO_FREE char *text = read_at(search, "", file);
	AUTO_FREE const char **open = NULL;
	size_t depth = 0;

	for (char *rest = text; rest && --line > 0;) {
		const char *at = strsep(&rest, "\n");

		at += strspn(at, " \t");
		if (*at++ != '#')
			continue;
		at += strspn(at, " \t");
		if (text_starts(at, "if"))
			*PUSH(open, depth) = option_tested(at);
		else if (depth && text_starts(at, "el"))
			open[depth - 1] = option_tested(at);
		else if (depth && text_starts(at, "endif"))
			depth--;
	}
	while (depth)
		require(search, open[--depth]);
}

char *kbuild_obstacle(const char *dir, const char *commit, const char *config, const char *file,
		      long line)
{
	struct search search = { dir, commit, config, { 0 } };

	if (text_starts(file, "arch/") && !text_starts(file, "arch/x86/"))
		return xstrdup("another architecture");
	if (!text_is(strrchr(file, '.'), ".h"))
		follow_directories(&search, file);
	if (!search.needed.count)
		follow_conditions(&search, file, line);
	return search.needed.count ? words_take(&search.needed, " and ") : NULL;
}
