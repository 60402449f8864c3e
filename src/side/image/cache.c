#include "side/image/link.h"

#include "side/image/image.h"
#include "util/file.h"
#include "util/words.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

#define PREFIX "bench-"
#define KEPT_S (3L * 24 * 3600)

/* What lies there is executed, so nobody else may be able to write there. */
static bool is_usable(const char *path)
{
	AUTO_FREE char *parent = path_beside(path, "");
	struct statvfs system;
	struct stat st;

	mkdir(parent, 0700);
	mkdir(path, 0755);
	return *path == '/' && !lstat(path, &st) && S_ISDIR(st.st_mode) && st.st_uid == geteuid() &&
	       !(st.st_mode & 022) && !statvfs(path, &system) &&
	       !(system.f_flag & (ST_NOEXEC | ST_RDONLY));
}

/* Under sudo, $HOME may still be the user's. */
static bool is_own(const char *path)
{
	struct stat st;

	return !stat(path, &st) && st.st_uid == geteuid();
}

char *cache_root(struct error *err)
{
	const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
	AUTO_WORDS places = { 0 };
	char *root = NULL;

	if (text_starts(cache, "/"))
		words_add(&places, "%s/syscost", cache);
	else if (home && *home == '/' && is_own(home))
		words_add(&places, "%s/.cache/syscost", home);
	words_add(&places, "/var/tmp/syscost-cache.%u", geteuid());
	for (size_t i = 0; !root && i < places.count; i++)
		root = is_usable(places.at[i]) ? xstrdup(places.at[i]) : NULL;
	if (!root)
		error_format(err, "syscost cannot keep what it builds in %s; set XDG_CACHE_HOME",
			     places.at[0]);
	return root;
}

static void prune(const char *root)
{
	DIR *dir = opendir(root);
	struct stat st;

	for (const struct dirent *entry; dir && (entry = readdir(dir));) {
		AUTO_FREE char *path = xasprintf("%s/%s", root, entry->d_name);

		if (text_starts(entry->d_name, PREFIX) && !lstat(path, &st) &&
		    st.st_mtime < time(NULL) - KEPT_S)
			remove_tree(path);
	}
	if (dir)
		closedir(dir);
}

/* The path of the empty file that vouches for the program as it is now. NULL if it cannot run. */
static char *seal_of(const char *dir, const char *program)
{
	AUTO_FREE char *path = xasprintf("%s/%s", dir, program);
	uint64_t hash;

	if (access(path, X_OK) || !file_hash(path, &hash))
		return NULL;
	return xasprintf("%s/%016" PRIx64, dir, hash);
}

/* Another syscost may be making the same, and either's will do. */
static int fill(const char *path, const char *program,
		int (*make)(const char *, void *, struct error *), void *context, struct error *err)
{
	AUTO_FREE char *draft = xasprintf("%s.XXXXXX", path);
	int ret = mkdtemp(draft) && !chmod(draft, 0755)
			  ? make(draft, context, err)
			  : error_set(err, "cannot make %s: %s", path, strerror(errno));

	AUTO_FREE char *seal = ret ? NULL : seal_of(draft, program);

	if (seal)
		ret = replace_file(seal, "", 0, err);
	if (!ret && rename(draft, path) && !is_directory(path))
		ret = error_set(err, "cannot make %s: %s", path, strerror(errno));
	remove_tree(draft);
	return ret;
}

char *cache_get(uint64_t key, const char *program,
		int (*make)(const char *dir, void *context, struct error *err), void *context,
		struct error *err)
{
	AUTO_FREE char *root = cache_root(err);
	char *path = root ? xasprintf("%s/" PREFIX "%016" PRIx64, root, key) : NULL;
	const bool is_there = path && !utimensat(AT_FDCWD, path, NULL, 0);
	AUTO_FREE char *seal = is_there ? seal_of(path, program) : NULL;

	if (path && (!seal || access(seal, F_OK))) {
		if (is_there)
			remove_tree(path);
		prune(root);
		if (fill(path, program, make, context, err)) {
			free(path);
			path = NULL;
		}
	}
	return path;
}
