/* The log that gets a guest's console and QEMU's own messages. */
#pragma once

#include "util/words.h"

/* Returns a descriptor for appending, or -1 and errno. */
int console_create(void);
/* Adds the last lines that are not empty, at most so many. */
void console_tail(int fd, size_t most, struct words *lines);
/* The kernel's reason for its panic, as a new string, or NULL. */
char *console_panic(int fd);
