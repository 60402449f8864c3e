/* A cgroup for each worker, with the memory and cpu controllers: --with cgroup. */
#pragma once

#include "util/error.h"

#include <stdbool.h>

/* Whether one of those controllers accounts for this process apart from the rest of the machine. */
bool cgroup_accounts(void);
/*
 * A new string: the directory for this agent's, in the nearest cgroup around it that it may write
 * and that hands both controllers down. NULL if there is none.
 */
char *cgroup_choose(struct error *err);
/* Gives its descriptor, or -1 and errno. */
int cgroup_make(const char *dir);
void cgroup_remove(const char *dir);
