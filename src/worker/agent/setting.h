/* Per-process settings that change what system calls cost without a reboot: --with. */
#pragma once

#include "util/json.h"

/* Fails, naming the settings that there are, unless this is one. */
int setting_check_name(const char *name, struct error *err);

/*
 * Which of "seccomp", "ssbd", "stibp" and "cgroup" are in force for this process, as a JSON array.
 */
json_t *settings_in_force(void);
/* The one of those that a setting turns on; NULL for "none". */
const char *setting_effect(const char *name);

/*
 * Applies the setting to this process and its future children, and reads it back. Fails if it was
 * in force already, if the kernel did not apply it, or if another came with it.
 */
int setting_apply(const char *name, struct error *err);
