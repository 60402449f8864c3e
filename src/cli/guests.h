/* The options that make a side a QEMU guest. */
#pragma once

#include "cli/command.h"
#include "run/side.h"

extern const struct cli_option guest_options[];

/* Without --kernel, refuses the others. With it, turns a side that has been filled into a guest. */
int guest_from_args(struct side *side, const struct args *args, size_t at, bool counting,
		    struct error *err);
