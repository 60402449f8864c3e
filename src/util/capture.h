/* What a child prints, kept in a file without a name. */
#pragma once

#include "util/clock.h"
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

/* For a program that only prints a few facts. */
#define BRIEF_NS (10 * NS_PER_S)
#define BRIEF_BYTES (1 << 20)

/* A program to run to its end. */
struct child {
	struct spawn how;    /* what it prints is captured, unless how.err says where it goes */
	const char *name;    /* for messages */
	int64_t patience_ns; /* 0 for any time */
	size_t last_lines;   /* how many of its messages an error has; 0 stands for 1 */
	size_t most_bytes;   /* if set, its standard output is kept apart, and given back in: */
	char *output;
	size_t length;
};

enum child_failure {
	CHILD_FAILED = -1, /* the error has its name, its status and its last words */
	CHILD_NOT_STARTED = -2,
};

/* Returns 0 or a failure. The output is a new string, and NULL unless it succeeded. */
int child_run(struct child *child, struct error *err);
/* A new string: what the command prints for --version, which is added to it. NULL if it fails. */
char *program_version(struct words *argv);
