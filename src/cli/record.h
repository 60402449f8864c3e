/* The command that a result records, so that anyone can repeat it. */
#pragma once

#include "cli/command.h"

/*
 * A new string, quoted for a shell, without what only shapes the output, and without hosts and
 * directories, unless keep_relative asks for those below the working directory.
 */
char *record_command(const struct args *args, bool keep_relative);
