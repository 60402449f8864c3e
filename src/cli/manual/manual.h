/* What is generated from the commands' own descriptions, so that it cannot go stale. */
#pragma once

#include "cli/command.h"

/* A command's options from all its tables, then NULL, in a new array. */
const struct cli_option **manual_options(const struct command *command);
/* Adds the paragraphs of a command's details. One that starts with a space is to be kept as is. */
void manual_paragraphs(struct words *paragraphs, const struct command *command);

void manual_print_man(FILE *out);
void manual_print_markdown(FILE *out);
void manual_print_bash(FILE *out);
