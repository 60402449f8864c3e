/* Patterns and --copies, and the rows that they make. */
#pragma once

#include "cli/command.h"
#include "run/plan.h"

extern const struct cli_option row_options[];

/* The plan must have its sides. Without operands, the fallback patterns are used. */
int rows_from_args(struct plan *plan, const struct args *args, const char *fallback,
		   struct error *err);
