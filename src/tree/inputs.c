/* The files that a build command names, and that no commit settles. */
#include "side/image/image.h"
#include "tree/tree.h"
#include "util/file.h"

#include <string.h>

#define MOST_SCRIPT_BYTES ((size_t)16 << 20)

/* Without the files that it only writes to. */
static void split_command(struct words *named, const char *command)
{
	AUTO_WORDS words = { 0 };
	bool is_output = false;

	words_split(&words, command, " \t\n;&|()<=\"'");
	for (size_t i = 0; i < words.count; i++) {
		char *word = words.at[i];
		const bool next_is_output = word[strlen(word) - 1] == '>' || text_is(word, "tee") ||
					    (is_output && *word == '-');

		word[strcspn(word, ">")] = '\0';
		if (!is_output && *word)
			words_add_once(named, word);
		is_output = next_is_output;
	}
}

/* Whether the path leads through the same entry beside the tree as some product. */
static bool is_among_products(const struct recipe *recipe, const char *path)
{
	const size_t length = text_starts(path, "../")
				      ? strlen("../") + strcspn(path + strlen("../"), "/")
				      : strlen(path);

	for (size_t i = 0; i < recipe->products.count; i++)
		if (!strncmp(recipe->products.at[i], path, length) &&
		    strchr("/", recipe->products.at[i][length]))
			return true;
	return false;
}

/* Anything else that lies in the tree, such as vmlinux, is a target of make. */
static bool is_untracked_text(const char *top, const char *word, const char *path)
{
	struct error ignored;
	size_t length;
	AUTO_FREE char *text = read_file(path, MOST_SCRIPT_BYTES, &length);
	AUTO_FREE char *tracked = text && strlen(text) == length
					  ? git_in(top, WORDS("ls-files", "--", word), &ignored)
					  : NULL;

	return tracked && !*tracked && !text_is(basename(word), ".config");
}

void recipe_find_inputs(struct recipe *recipe, const char *top)
{
	AUTO_WORDS words = { 0 };

	split_command(&words, recipe->command ?: "");
	for (size_t i = 0; i < words.count; i++) {
		const char *word = words.at[i];
		const char *home = text_starts(word, "~/") || text_starts(word, "$HOME/")
					   ? getenv("HOME")
					   : NULL;
		AUTO_FREE char *path = xasprintf("%s/%s",
						 home
							 ?: *word == '/' ? ""
									 : top,
						 home ? strchr(word, '/') : word);
		const bool relative = !home && *word != '/';
		uint64_t hash;

		if (access(path, F_OK) || is_among_products(recipe, word) ||
		    (relative && !text_starts(word, "../") && !is_untracked_text(top, word, path)))
			continue;
		if (file_hash(path, &hash))
			recipe->key = bytes_hash(recipe->key, (const char *)&hash, sizeof(hash));
		if (relative)
			words_add(&recipe->inputs, "%s", word);
	}
}
