#include "remote/visit.h"

#include "import/load.h"
#include "util/interrupt.h"

#include <stdlib.h>
#include <string.h>

static int visit(const struct plan *plan, size_t index, struct document *doc, struct error *err)
{
	struct visit_settings *settings = plan->sides[index].settings;
	const size_t nr_sides = plan->apart ? 1 : plan->nr_sides;
	char *prefix = plan->apart ? xasprintf("%s: ", plan->sides[index].label) : NULL;
	struct progress progress;
	struct errand errand = { settings->errand, errand_patience_ns(plan, nr_sides), &progress,
				 prefix, NULL };
	struct document got = { 0 };

	progress_start(&progress, 0, 0, NULL);

	int ret = errand_run(&settings->machine, &errand, err)
			  ?: document_parse(&got, errand.answer, strlen(errand.answer), err);

	if (!ret && got.nr_results != nr_sides)
		ret = error_set(err, "the syscost there measured other sides");
	if (!ret)
		document_take_results(doc, &got);
	else
		machine_blame(&settings->machine, err);
	document_free(&got);
	free(errand.answer);
	free(prefix);
	return ret;
}

/* One machine after another, since they may share hardware. */
static int carry_out(const struct plan *plan, struct document *doc, struct error *err)
{
	int ret = 0;

	while (!ret && doc->nr_results < plan->nr_sides && !interrupted())
		ret = visit(plan, doc->nr_results, doc, err);
	return ret;
}

static void free_settings(void *settings)
{
	struct visit_settings *visit = settings;

	machine_free(&visit->machine);
	words_free(&visit->errand);
	free(visit);
}

const struct launcher visit_launcher = {
	.carry_out = carry_out,
	.free_settings = free_settings,
	.patience = 1,
};
