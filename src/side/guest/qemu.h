/* QEMU's command line. The agent's port is QEMU's stdin and stdout, the console its stderr. */
#pragma once

#include "count/plugin.h"
#include "side/guest/guest.h"

#define QEMU "qemu-system-x86_64"

/* Finds what would keep QEMU from starting this side, without starting it. */
int qemu_check(const struct side *side, struct error *err);
/* "7.2.22", or null. */
json_t *qemu_version(void);
/* disk is -1 for none. */
int qemu_command(struct words *argv, const struct side *side, int initramfs, int disk,
		 struct error *err);
plugin_loader qemu_load_plugin;
