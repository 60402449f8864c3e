#include "report/screening.h"

#include "report/parts.h"
#include "report/units.h"

#include <math.h>
#include <stdlib.h>

static struct figure bound_text(const struct change *change)
{
	return percent_text(ceil(1000 * change->could_hide - 1e-6) / 1000);
}

char *screened_row_text(const struct change *change)
{
	if (!change->screened)
		return NULL;
	if (isnan(change->could_hide))
		return xasprintf("not screened, with %zu pair%s: it could hide any change",
				 change->samples, change->samples == 1 ? "" : "s");
	return xasprintf("only screened, with %zu pairs: it could hide a change of up to %s",
			 change->samples, bound_text(change).text);
}

char *screened_rows_text(const struct comparison *comparison)
{
	const struct change *worst = NULL;
	struct words sentences = { 0 };
	size_t bounded = 0, unbounded = 0;

	for (size_t i = 0; i < comparison->nr_changes; i++) {
		const struct change *change = &comparison->changes[i];

		if (!change->screened)
			continue;
		if (isnan(change->could_hide))
			unbounded++;
		else if (!worst || change->could_hide > worst->could_hide)
			worst = change;
		bounded += isnan(change->could_hide) ? 0 : 1;
	}
	if (unbounded)
		words_add(&sentences, "%zu row%s not even screened, and could hide any change.",
			  unbounded, unbounded == 1 ? " was" : "s were");
	if (worst) {
		char *title = row_title(worst->name, worst->tasks);

		words_add(&sentences,
			  "%zu row%s only screened, and could hide a change of up to %s (%s).",
			  bounded, bounded == 1 ? " was" : "s were", bound_text(worst).text, title);
		free(title);
	}
	return sentences.count ? words_take(&sentences, " ") : NULL;
}
