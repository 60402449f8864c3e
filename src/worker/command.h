/* The benchmark behind --command. */
#pragma once

#include <syscost/bench.h>

/* All but its name. It must lie in a struct own_bench. */
extern const struct bench command_bench;

/* Commands run in the directory that this descriptor names, and not in the scratch directory. */
void command_set_home(int fd);
