/* The host's end of a guest's scratch disk. */
#pragma once

#include "util/error.h"

#include <stdbool.h>

/* Returns the descriptor of an anonymous, sparse file in dir that holds an empty ext4. */
int disk_create(const char *dir, struct error *err);
/* Whether QEMU can keep it out of the host's page cache. */
bool disk_allows_direct_io(int fd);
