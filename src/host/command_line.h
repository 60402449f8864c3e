/* A kernel's command line, read as the kernel reads it. */
#pragma once

#include "util/words.h"

/* Adds the words with their quotes. Only double quotes group, and an open one runs to the end. */
void command_line_split(struct words *words, const char *line);
/* New strings: a word without its quotes and with '_' for each '-' of its name; and that name. */
char *parameter_plain(const char *word);
char *parameter_name(const char *word);
