/* The guest's root file system: the programs, their orders, and the devices that it needs first. */
#pragma once

#include "side/image/bundle.h"
#include "util/json.h"

/* Returns the descriptor of an anonymous cpio archive. */
int initramfs_create(const struct bundle *programs, const json_t *orders, struct error *err);
