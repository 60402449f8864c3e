/* The lines of /proc/self/mountinfo. */
#pragma once

#include <stddef.h>

struct mount {
	const char *id;
	const char *device; /* "254:0" */
	const char *top;    /* the directory of the file system that is mounted */
	const char *point;
	const char *options;
	const char *type;
	const char *source;
	const char *super_options; /* still escaped, so that commas in values stay apart */
};

struct mounts {
	struct mount *at;
	size_t count;
	char *text; /* what the strings point into */
};

void mounts_read(struct mounts *mounts, const char *root);
void mounts_free(struct mounts *mounts);

/* What is left of an absolute path below a directory: "" or "/rest"; NULL if it is not below. */
const char *path_below(const char *path, const char *dir);
