#include "census.h"

#include "util/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *const resource_names[RESOURCES] = {
	[TASKS] = "processes and threads", [DESCRIPTORS] = "descriptors",
	[MAPPINGS] = "mappings",	   [MAPPED_KB] = "kB of address space",
	[RESIDENT_KB] = "kB of memory",	   [TIMERS] = "timers",
	[IPC_OBJECTS] = "IPC objects",	   [FILES] = "files",
	[FILE_BYTES] = "bytes in files",
};

/* These two free the text, which may be NULL. */
static long occurrences(char *text, const char *part)
{
	long count = 0;

	for (const char *at = text; at && (at = strstr(at, part)); at++)
		count++;
	free(text);
	return count;
}

static long number_after(char *text, const char *label)
{
	const char *at = text ? strstr(text, label) : NULL;
	const long number = at ? strtol(at + strlen(label), NULL, 10) : 0;

	free(text);
	return number;
}

/* Counts a directory's entries, and adds the sizes of those that lead to a file with no name. */
static long entries(const char *path, long *nameless_bytes)
{
	DIR *dir = opendir(path);
	long count = 0;

	for (const struct dirent *entry; dir && (entry = readdir(dir));) {
		struct stat st;

		if (entry->d_name[0] == '.')
			continue;
		count++;
		/* NOLINTNEXTLINE(*.StdCLibraryFunctions): dirfd() cannot fail on Linux */
		if (!fstatat(dirfd(dir), entry->d_name, &st, 0) && S_ISREG(st.st_mode) &&
		    !st.st_nlink)
			*nameless_bytes += st.st_size;
	}
	if (dir)
		closedir(dir);
	return count;
}

static void add_process(long *held, pid_t pid)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/fd", pid);
	held[DESCRIPTORS] += entries(path, &held[FILE_BYTES]);
	held[MAPPINGS] += occurrences(read_attribute("/proc/%d/maps", pid), "\n");
	held[MAPPED_KB] += number_after(read_attribute("/proc/%d/status", pid), "\nVmSize:");
	held[RESIDENT_KB] +=
		number_after(read_attribute("/proc/%d/smaps_rollup", pid), "\nAnonymous:");
	held[TIMERS] += occurrences(read_attribute("/proc/%d/timers", pid), "ClockID:");
	/* A child that was never reaped is no longer traced, but is still listed here. */
	held[TASKS] += occurrences(read_attribute("/proc/%d/task/%d/children", pid, pid), " ");
}

static long *walking; /* nftw() passes no argument on */

static int add_file(const char *path, const struct stat *st, int type, struct FTW *where)
{
	(void)path;
	walking[FILES] += where->level > 0;
	if (type == FTW_F)
		walking[FILE_BYTES] += st->st_size;
	return 0;
}

void census_take(struct census *census, const struct tracees *tracees, const char *dir)
{
	static const char *const kinds[] = { "msg", "sem", "shm" };
	const char *queues = getenv("AUDIT_QUEUES");
	long *held = census->held;

	*census = (struct census){ .held[TASKS] = (long)tracees->count };
	for (size_t i = 0; i < tracees->count; i++) {
		const pid_t id = tracees->at[i].id;

		if (number_after(read_attribute("/proc/%d/status", id), "\nTgid:") == id)
			add_process(held, id);
	}
	/* Each line after the heading is an object. */
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		held[IPC_OBJECTS] +=
			occurrences(read_attribute("/proc/sysvipc/%s", kinds[i]), "\n");
	held[IPC_OBJECTS] += entries(queues ? queues : "/dev/mqueue", &held[FILE_BYTES]);
	walking = held;
	nftw(dir, add_file, 16, FTW_PHYS);
}
