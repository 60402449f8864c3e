/*
 * Reading /proc and /sys below a root directory; NULL is the live machine. Paths begin with a
 * slash. A sysroot is somebody else's data: what is not a regular file, is too large, or is
 * reached by a link that leaves the root counts as unreadable.
 */
#pragma once

#include "util/words.h"

#define SYS_CPU "/sys/devices/system/cpu"
#define SYS_CLOCKSOURCE "/sys/devices/system/clocksource/clocksource0"

/* A descriptor, or -1. */
int sysroot_open(const char *root, const char *path);
/* Text of at most limit bytes, without surrounding white space; NULL if unreadable. */
char *sysroot_text(const char *root, const char *path, size_t limit);
/* The same, but a longer file gives the whole lines within the limit. */
char *sysroot_head(const char *root, const char *path, size_t limit);
/* A small file such as a sysfs attribute; NULL if unreadable or empty. */
PRINTF(2) char *sysroot_read(const char *root, const char *format, ...);
/* The number that a small file begins with, or NAN. */
PRINTF(2) double sysroot_number(const char *root, const char *format, ...);

bool sysroot_has(const char *root, const char *path);
/* Adds the names in a directory, sorted, but for hidden ones. */
void sysroot_list(const char *root, const char *path, struct words *names);

/* The value on the first "key<blanks>: value" line, as in /proc/cpuinfo; text may be NULL. */
char *field_text(const char *text, const char *key);
double field_number(const char *text, const char *key);
