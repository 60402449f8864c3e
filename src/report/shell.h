/* Commands for the reader to paste. */
#pragma once

#include "report/format.h"
#include "util/words.h"

/* Quotes the words. In text the command is indented, and wrapped with backslashes. */
void command_print(FILE *out, const struct words *words, enum format format);
