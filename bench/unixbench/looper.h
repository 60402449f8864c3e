/*
 * Like the process group, these tests loop in small programs of their own. Here they are ordinary
 * dynamic programs, as UnixBench's are: the loader and libc are part of the cost.
 */
#pragma once

#include <stddef.h>
#include <syscost/minimal.h>

#define LOOPER_FLAGS (BENCH_UNPINNED | BENCH_DEFERRED | BENCH_REMOTE)

/* The locale that UnixBench asks for. Where it is not installed, programs fall back to C. */
#define LOOPER_LOCALE "en_US.utf8"

/* For TRY: minimal_start() with the suite's environment. The body is then minimal_run(). */
int looper_start(struct bench_ctx *ctx, const char **argv);
