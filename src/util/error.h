/* Functions that can fail return a negative number and leave a sentence for the user. */
#pragma once

#include "util/mem.h"

struct error {
	char text[4096];
};

/* The arguments may include err->text, to put context before a cause. */
PRINTF(2) void error_format(struct error *err, const char *format, ...);

/* Sets the message and gives -1. */
#define error_set(err, ...) (error_format(err, __VA_ARGS__), -1)

/* Replaces control characters, since text from elsewhere must not drive the terminal. */
char *defuse(char *text);
/* One line on stderr each, with control characters defused: "syscost: [warning: ]...". */
PRINTF(1) void say(const char *format, ...);
PRINTF(1) void say_warning(const char *format, ...);

/* "exited with status 3" or "was killed by signal 11 (...)"; valid until the next call. */
const char *wait_status_text(int status);
