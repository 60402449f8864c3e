#include "side/remote/remote_run.h"

#include "import/import.h"
#include "util/spawn.h"

#include <stdlib.h>
#include <string.h>

static int measure_there(const struct plan *plan, size_t index, struct document *doc,
			 struct error *err)
{
	struct ssh_settings *settings = plan->sides[index].settings;
	const size_t nr_sides = plan->apart ? 1 : plan->nr_sides;
	AUTO_FREE char *prefix = plan->apart ? xasprintf("%s: ", plan->sides[index].label) : NULL;
	struct progress progress;
	struct remote_run remote_run = { settings->remote_run,
					 remote_run_patience_ns(plan, nr_sides), &progress, prefix,
					 NULL };
	struct document got = { 0 };

	progress_start(&progress, 0, 0, NULL);

	int ret =
		remote_run_run(&settings->machine, &remote_run, err)
			?: document_parse(&got, remote_run.answer, strlen(remote_run.answer), err);

	if (!ret && got.nr_results != nr_sides)
		ret = error_set(err, "the syscost there measured other sides");
	if (!ret)
		document_take_results(doc, &got);
	else
		machine_blame(&settings->machine, err);
	document_free(&got);
	free(remote_run.answer);
	return ret;
}

/* One machine after another, since they may share hardware. */
static int carry_out(const struct plan *plan, struct document *doc, struct error *err)
{
	int ret = 0;

	while (!ret && doc->nr_results < plan->nr_sides && !interrupted())
		ret = measure_there(plan, doc->nr_results, doc, err);
	return ret;
}

static void free_settings(void *settings)
{
	struct ssh_settings *ssh = settings;

	machine_free(&ssh->machine);
	words_free(&ssh->remote_run);
	free(ssh);
}

static const struct delegate delegate = { .measure = carry_out };

const struct side_kind ssh_side = {
	.delegate = &delegate,
	.free_settings = free_settings,
	.patience = 1,
};
