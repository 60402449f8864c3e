/* The options that add the user's own rows. */
#pragma once

#include "cli/command.h"

/* --bench, and --command */
extern const struct cli_option bench_options[], command_options[];

/*
 * Before any command that has them. With --bench it does not return unless it fails, or this
 * program has the files already: it starts one that has, with the same arguments.
 */
int own_rows_from_args(const struct args *args, int argc, char *const *argv, struct error *err);
/* The program of the nth --command, as a new string, if it is a file here named by a relative path.
 */
char *own_local_program(const struct args *args, size_t nth);
/* What a copy of that is called on another machine. */
#define CARRIED_COMMAND "command-%zu"
/* The path of syscost without the files of --bench, or NULL if it has none. */
const char *own_unlinked_program(void);
