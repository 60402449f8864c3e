/* The options that say how workers are started, and the sides that they make. */
#pragma once

#include "cli/command.h"
#include "run/plan.h"

extern const struct cli_option side_options[];

/*
 * For a comparison, repeated options make the sides, by position; unless it counts, there are
 * at least two. Otherwise there is one, and repeating an option is an error.
 */
int sides_from_args(struct plan *plan, const struct args *args, bool comparison, struct error *err);

/* An option's value for one side: the nth if it was repeated, else the only one, or NULL. */
const char *side_value(const struct args *args, const char *name, size_t side);
