/* The options that pick the rows to show. Failures are the user's, and leave nothing to free. */
#pragma once

#include "cli/command.h"
#include "report/pick.h"

/* --only, --changed, --sort and --top */
extern const struct cli_option pick_options[];

/* Among the rows of these names. Unless they are compared, none has changed, and that is refused.
 */
int pick_from_args(struct pick *pick, const struct args *args, const struct words *names,
		   bool compared, struct error *err);
int pick_from_sides(struct pick *pick, const struct args *args, const struct sides *sides,
		    struct error *err);
/* Before measuring: among the benchmarks that the operands, or else the fallback, stand for. */
int pick_from_operands(struct pick *pick, const struct args *args, const char *fallback,
		       bool compared, struct error *err);
