#include "cli/cli.h"
#include "util/spawn.h"
#include "worker/audit/audit.h"
#include "worker/registry.h"
#include "worker/scratch.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static int check_all(const struct selection *selection)
{
	int status = EXIT_DONE;

	interrupt_catch();
	for (size_t i = 0; i < selection->count && !interrupted(); i++) {
		if (!selection->at[i]->run)
			printf("skipped %s: it declares no calls\n", selection->at[i]->name);
		else if (!audit_passes(selection->at[i], audit_calls))
			status = EXIT_FAILED;
	}
	return interrupted() ? EXIT_FAILED : status;
}

static int check(const struct options *options)
{
	AUTO_SELECTION selection = { 0 };
	struct scratch scratch = { .lock_fd = -1 };
	struct error err;
	int ret = selection_choose(&selection, &options->operands, "all", &err)
			  ?: scratch_create(&scratch, option_text(options, OPT_DIR), &err);

	if (!ret && chdir(scratch.path))
		ret = error_set(&err, "cannot enter %s: %s", scratch.path, strerror(errno));

	const int status = ret ? exit_with(EXIT_USAGE, &err) : check_all(&selection);

	scratch_destroy(&scratch);
	return status;
}

COMMAND(check, .name = "check", .operands = "[PATTERN...]", .order = 85,
	.summary = "Check that benchmarks make the calls that they declare",
	.details = "Traces the timed part of each benchmark. It fails, with status 1, if the\n"
		   "system calls differ from .calls or one of them returns an error:\n\n"
		   "  syscost check --bench mine.c",
	.options = { OPT_BENCH, OPT_DIR }, .takes_patterns = true, .run = check);
