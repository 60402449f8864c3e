/* A cgroup for the agent and its workers, with the memory and cpu controllers: --with cgroup. */
#pragma once

#include "util/error.h"

#include <stdbool.h>

/* Whether one of those controllers accounts for this process apart from the rest of the machine. */
bool cgroup_accounts(void);
/*
 * Makes one in the nearest cgroup around this process that it may write and that hands both
 * controllers down, and moves there. It changes no cgroup that was there before.
 */
int cgroup_enter(struct error *err);
/* Moves back and removes it, if there is one. */
void cgroup_leave(void);
