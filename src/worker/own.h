/* The user's own rows: those of --bench files that were linked in, and those of --command. */
#pragma once

#include "util/json.h"
#include "worker/context.h"

#include <syscost/own.h>

/* Beside enum bench_flag: it has no .run, but a loop that never ends and advances a counter. */
#define BENCH_ENDLESS (1U << 30)

struct own_bench {
	struct bench bench; /* first, so that each can be had from the other */
	const char *source; /* the file's hash, or the command's text */
	const struct endless_case *endless, *stepped;
	struct words command;
};

/* NULL past the last. */
const struct own_bench *own_at(size_t index);
/* NULL for a benchmark that is built in. */
const struct own_bench *own_of(const struct bench *bench);
/* Whether it is from a file of --bench. */
bool own_is_linked(const struct bench *bench);
/* Whether this program was made by --bench. */
bool own_files_are_linked(void);
/* Fails if one of those files has no benchmark. */
int own_check_files(struct error *err);

/* Adds a row, unless there is one of that name, and gives it. */
const struct bench *own_add_command(const char *name, const char *text, const struct words *argv);
/* Sets "bench" and, for a command, "command". The other finds it again, or gives NULL. */
void bench_to_message(json_t *message, const struct bench *bench);
const struct bench *bench_from_message(const json_t *message);

/* The benchmark behind --command. */

/* All but its name. It must lie in a struct own_bench. */
extern const struct bench command_bench;

/* Commands run in the directory that this descriptor names, and not in the scratch directory. */
void command_set_home(int fd);
