/* The command lines that another machine is booted with. */
#pragma once

#include "util/words.h"

/*
 * Tells a kernel on trial from the machine's own, whatever else they share. No module has this
 * name.
 */
#define TRIAL_MARK "syscost.boot=trial"

/* A new string with the machine's own, where each argument of ours replaces its namesakes. */
char *arguments_merge(const char *own, const char *ours);
/*
 * The same for a boot that may go wrong: marked, without BOOT_IMAGE=, and a panic resets the
 * machine.
 */
char *arguments_for_trial(const char *own, const char *ours);
/* Adds the name of each argument, once. */
void arguments_names(struct words *names, const char *line);
/* The last argument of that name, as a new string, or NULL. */
char *arguments_find(const char *line, const char *name);
/* Fails, saying how, if the lines disagree about any of these arguments. */
int arguments_check(const char *expected, const char *actual, const struct words *names,
		    struct error *err);
/* A new string without the values that name hosts or addresses. */
char *arguments_public(const char *line);
