/* Whole files in, whole files out. */
#pragma once

#include "util/error.h"

#include <stdbool.h>
#include <unistd.h>

#define AUTO_CLOSE AUTO(close_at)

static inline void close_at(const int *fd)
{
	if (*fd >= 0)
		close(*fd);
}

/* All that fd holds, with a NUL added; NULL and errno otherwise, EFBIG past the limit. */
char *read_all(int fd, size_t limit, size_t *length);
/* The same for a path. length may be NULL. */
char *read_file(const char *path, size_t limit, size_t *length);
/* A small file such as a sysfs attribute, without trailing white space; NULL if unreadable. */
PRINTF(1) char *read_attribute(const char *format, ...);

/* These return 0 or -errno. */
int write_all(int fd, const void *data, size_t length);
PRINTF(2) int write_attribute(const char *text, const char *format, ...);

/* Finds out now, leaving no trace, whether replace_file() would be able to write here. */
int check_writable(const char *path, struct error *err);
/* Readers see the old contents or the new, never a part. Devices and pipes are written to. */
int replace_file(const char *path, const void *data, size_t length, struct error *err);

/* A new string: the name in the directory that holds the path. "" gives that, with its slash. */
char *path_beside(const char *path, const char *name);
bool is_directory(const char *path);
/* Visits a directory after its contents. Follows no link and stays on one file system. */
void walk_tree(const char *path, void (*visit)(const char *path));
/* Removes all that walk_tree() finds. Returns 0 or -errno. */
int remove_tree(const char *path);
/* Where the shell would find the program, also trying the sbin directories; NULL if nowhere. */
char *find_program(const char *name);
/* Set by a script that starts syscost through a loader, where /proc names only that. */
#define OWN_PATH_VARIABLE "SYSCOST_STARTER"
/* The path by which the running program can be started again. */
char *own_path(void);

/* Files without a name, which therefore go when the last process that has them open does. */

/* Each returns a descriptor that is closed on exec, or -1 and errno. */
int anonymous_file_in(const char *dir);
int anonymous_memory(void);

/* How a child that has kept the descriptor opens it. */
#define FD_PATH "/proc/self/fd/%d"

/* Files that travel inside the program, so that it works when copied alone. */

struct embedded {
	const char *name; /* "gnuplot/cost.gp", "programs/minimal" */
	const char *start;
	const char *end; /* points at a NUL after the contents */
};

const struct embedded *embedded_find(const char *name);

/* A text that syscost and syscost-static share only if they were made from the same code. */
extern const char syscost_build[];
