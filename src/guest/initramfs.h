/* The guest's root file system: syscost, its orders, and the devices that it needs first. */
#pragma once

#include "guest/image.h"
#include "util/json.h"

/* Returns the descriptor of an anonymous cpio archive. */
int initramfs_create(const struct image *program, const json_t *orders, struct error *err);
