/* Scratch space that outlives neither its run nor, after a SIGKILL, the start of the next. */
#pragma once

#include "util/error.h"

#define DEFAULT_SCRATCH_PARENT "/var/tmp"

struct scratch {
	char *path; /* absolute; NULL if it could not be made */
	int lock_fd;
};

/* Makes a directory below parent, which stays locked for as long as this process lives. */
int scratch_create(struct scratch *scratch, const char *parent, struct error *err);
void scratch_destroy(struct scratch *scratch);

/* Removes a directory inside a scratch space, and the IPC objects that are noted in it. */
void scratch_remove(const char *path);
/* Removes this user's scratch spaces below parent that nobody holds locked. */
void scratch_sweep(const char *parent);
