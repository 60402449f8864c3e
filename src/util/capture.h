/* What a child prints, kept in a file without a name. */
#pragma once

#include "util/words.h"

/* Returns a descriptor for the child to write to, or -1 and errno. */
int capture_create(void);
void capture_clear(int fd);
/* The last 64 KiB, as a new string. */
char *capture_text(int fd);
/* Adds the last lines of that, cut to a sane length. */
void capture_tail(int fd, size_t most, struct words *lines);
/* Runs a brief command and adds the lines that it prints. True if it succeeded. */
bool capture_command(char *const *argv, struct words *lines);
