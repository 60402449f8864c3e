#include "worker/agent/cgroup.h"

#include "host/mounts.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/words.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#define PREFIX "syscost-agent."
#define EMPTYING_MS 1000

/* The directories of this process's cgroup and of those around it, from the inside out. */
static void list_enclosing(struct words *dirs)
{
	AUTO_FREE char *text = read_attribute("/proc/self/cgroup");
	AUTO(mounts_free) struct mounts mounts;
	AUTO_WORDS lines = { 0 };
	const char *group = NULL;

	words_split(&lines, text ?: "", "\n");
	for (size_t i = 0; i < lines.count; i++)
		if (text_starts(lines.at[i], "0::") && !strstr(lines.at[i], "/.."))
			group = lines.at[i] + strlen("0::");
	mounts_read(&mounts, NULL);
	for (size_t i = 0; group && !dirs->count && i < mounts.count; i++) {
		const char *below = path_below(group, mounts.at[i].top);

		if (!below || !text_is(mounts.at[i].type, "cgroup2"))
			continue;
		for (const char *end = below + strlen(below); end >= below; end--)
			if (!*end || *end == '/')
				words_add(dirs, "%s%.*s", mounts.at[i].point, (int)(end - below),
					  below);
	}
}

static bool allows(const char *dir, const char *file, int mode)
{
	AUTO_FREE char *path = xasprintf("%s/%s", dir, file);

	return !access(path, mode);
}

bool cgroup_accounts(void)
{
	AUTO_WORDS dirs = { 0 };

	list_enclosing(&dirs);
	/* The machine's root has neither file. */
	for (size_t i = 0; i < dirs.count; i++)
		if (allows(dirs.at[i], "memory.max", F_OK) ||
		    allows(dirs.at[i], "cpu.weight", F_OK))
			return true;
	return false;
}

static bool can_hold_ours(const char *dir)
{
	AUTO_FREE char *given = read_attribute("%s/cgroup.subtree_control", dir);

	return text_lists(given, "memory") && text_lists(given, "cpu") && allows(dir, ".", W_OK) &&
	       allows(dir, "cgroup.procs", W_OK);
}

/* Those of agents that were killed. The kernel removes none that still has a process. */
static void sweep(const char *parent)
{
	DIR *dir = opendir(parent);

	if (!dir)
		return;
	for (const struct dirent *entry; (entry = readdir(dir));)
		if (text_starts(entry->d_name, PREFIX) &&
		    !allows("/proc", entry->d_name + strlen(PREFIX), F_OK))
			unlinkat(dirfd(dir), entry->d_name, AT_REMOVEDIR);
	closedir(dir);
}

char *cgroup_choose(struct error *err)
{
	AUTO_WORDS dirs = { 0 };

	list_enclosing(&dirs);
	for (size_t i = 0; i < dirs.count; i++) {
		if (!can_hold_ours(dirs.at[i]))
			continue;
		sweep(dirs.at[i]);
		return xasprintf("%s/" PREFIX "%d", dirs.at[i], getpid());
	}
	error_format(err,
		     "--with cgroup takes a cgroup of version 2 around syscost that you may write, "
		     "with memory and cpu in its cgroup.subtree_control. To get one, put "
		     "'systemd-run --user --scope -p CPUWeight=100 -p MemoryAccounting=yes' before "
		     "the command, as root without --user; or use a guest, with --kernel");
	return NULL;
}

int cgroup_make(const char *dir)
{
	return mkdir(dir, 0755) ? -1 : open(dir, O_PATH | O_CLOEXEC);
}

/* A task can be reaped a moment before it has left its cgroup. */
void cgroup_remove(const char *dir)
{
	for (int ms = 0; rmdir(dir) && errno != ENOENT; ms++) {
		if (errno != EBUSY || ms == EMPTYING_MS) {
			say_warning("cannot remove %s: %s", dir, strerror(errno));
			return;
		}
		sleep_ns(NS_PER_MS);
	}
}
