/* Bounds what is kept between builds. */
#include "tree/tree.h"
#include "util/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>

/* Another syscost may have built a kernel, and not loaded it yet. */
#define SPARED_S 3600

static off_t bytes_seen;

static void add_size(const char *path)
{
	struct stat status;

	if (!lstat(path, &status))
		bytes_seen += status.st_size;
}

/* The most recently used first. Gives the time of each. */
static json_t *find_by_age(struct words *paths, const char *cache, const char *prefix,
			   const char *suffix)
{
	DIR *dir = opendir(cache);
	json_t *times = json_object();
	struct stat status;

	for (const struct dirent *entry; dir && (entry = readdir(dir));) {
		AUTO_FREE char *path = xasprintf("%s/%s", cache, entry->d_name);

		if (text_starts(entry->d_name, prefix) &&
		    text_is(strchrnul(entry->d_name, '.'), suffix) && !stat(path, &status))
			json_object_set_new_nocheck(
				times, path,
				json_real((double)status.st_mtim.tv_sec +
					  (double)status.st_mtim.tv_nsec / 1e9));
	}
	if (dir)
		closedir(dir);
	totals_names(paths, times);
	return times;
}

/* A lock stays, since another syscost may be waiting for it. */
static void prune_workspaces(const char *cache)
{
	AUTO_WORDS locks = { 0 };

	json_decref(find_by_age(&locks, cache, WORKSPACE_PREFIX, ".lock"));
	for (size_t i = MOST_WORKSPACES; i < locks.count; i++) {
		AUTO_CLOSE int fd = open(locks.at[i], O_RDWR | O_CLOEXEC);

		*strrchr(locks.at[i], '.') = '\0';
		if (!flock(fd, LOCK_EX | LOCK_NB))
			remove_tree(locks.at[i]);
	}
}

void cache_prune(const char *cache)
{
	AUTO_WORDS kernels = { 0 };
	AUTO_JSON *times = find_by_age(&kernels, cache, KERNEL_PREFIX, "");

	prune_workspaces(cache);
	bytes_seen = 0;
	for (size_t i = 0; i < kernels.count; i++) {
		walk_tree(kernels.at[i], add_size);
		if (bytes_seen > (off_t)MOST_KERNELS_GIB << 30 &&
		    totals_at(times, kernels.at[i]) < (double)(time(NULL) - SPARED_S))
			remove_tree(kernels.at[i]);
	}
}
