/*
 * Running the distribution's programs, never through a shell. Call each function under TRY.
 * A program inherits the benchmark's CPUs and directory, speaks the C locale, keeps its temporary
 * files in that directory, and is killed when the benchmark's process ends.
 * bench/workload/sqlite.c is the shortest example.
 */
#pragma once

#include <stdio.h>
#include <syscost/bench.h>

#define ARGV(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* A file that exists only in a guest, where nothing can be installed. */
#define EXTERNAL_GUEST_MARK "/syscost-guest-init"

/* PATH, or what stands for it where there is none. */
const char *external_path(void);
/* Skips, naming the package, unless the program is in PATH or an sbin directory. */
int external_need(struct bench_ctx *ctx, const char *program, const char *package);
/* The same for argv[0]; then runs argv, and saves its first line as the fact PROGRAM_version. */
int external_version(struct bench_ctx *ctx, const char *const *argv, const char *package);

/* Starts a program whose input is the named file, or empty for NULL. Gives its pid. */
int external_start(struct bench_ctx *ctx, const char *const *argv, const char *input);
/* Waits for it. Unless it exits with 0, fails with the line that it printed about the cause. */
int external_wait(struct bench_ctx *ctx, const char *program, int pid);
/* Both of these. */
int external_run(struct bench_ctx *ctx, const char *const *argv, const char *input);
/* Fails in the same way if a program that should keep running has ended. */
int external_alive(struct bench_ctx *ctx, const char *program, int pid);

/* The last 4 KB of the program's latest stdout and stderr, trimmed; valid until the next call. */
const char *external_output(const char *program);
/* Fails unless the last line of that is exactly this text. */
int external_expect(struct bench_ctx *ctx, const char *program, const char *want);

/* Input for a program: open with external_create(), write, and let external_close() check. */
int external_create(struct bench_ctx *ctx, const char *name, FILE **file);
int external_close(struct bench_ctx *ctx, FILE *file);
