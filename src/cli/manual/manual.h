/* What is generated from the commands' own descriptions, so that it cannot go stale. */
#pragma once

#include "cli/command.h"

/* Adds the paragraphs of a command's details. One that starts with a space is to be kept as is. */
void manual_paragraphs(struct words *paragraphs, const struct command *command);

void manual_print_man(FILE *out);
void manual_print_markdown(FILE *out);
void manual_print_bash(FILE *out);
