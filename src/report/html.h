#pragma once

#include "report/table.h"

/* before and after are markup; the text is escaped. */
void html_print(FILE *out, const char *before, const char *text, const char *after);
void html_print_table(FILE *out, const struct table *table);
