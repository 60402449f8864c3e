/* What a child prints, kept in a file without a name. */
#pragma once

#include "util/spawn.h"
#include "util/words.h"

/* Returns a descriptor for the child to write to, or -1 and errno. */
int capture_create(void);
void capture_clear(int fd);
/* The last 64 KiB, as a new string. */
char *capture_text(int fd);
/* Adds the last lines of that, cut to a sane length. */
void capture_tail(int fd, size_t most, struct words *lines);
/* Such lines of a text, or of a capture, as one new string. */
char *last_words(const char *text, size_t most, const char *separator);
char *capture_last_words(int fd, size_t most);
/* Runs a command to its end. If it fails, the error has the name, its status and its last words. */
int capture_run(struct spawn how, const char *name, size_t most, struct error *err);
/* Runs a brief command and adds the lines that it prints. True if it succeeded. */
bool capture_command(char *const *argv, struct words *lines);
