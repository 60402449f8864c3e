#include "report/screening.h"

#include "report/parts.h"
#include "report/units.h"

#include <math.h>
#include <stdlib.h>

static char *bound_text(const struct change *change)
{
	if (isnan(change->could_hide))
		return xstrdup("any change");
	return xasprintf("a change of up to %s",
			 percent_text(ceil(1000 * change->could_hide - 1e-6) / 1000).text);
}

char *screened_row_text(const struct change *change)
{
	if (!change->screened)
		return NULL;

	char *bound = bound_text(change);
	char *text = xasprintf("only screened, with %zu pair%s: it could hide %s", change->samples,
			       change->samples == 1 ? "" : "s", bound);

	free(bound);
	return text;
}

char *screened_rows_text(const struct comparison *comparison)
{
	const struct change *worst = NULL;
	size_t count = 0;

	for (size_t i = 0; i < comparison->nr_changes; i++) {
		const struct change *change = &comparison->changes[i];

		count += change->screened;
		if (change->screened &&
		    (!worst || isnan(change->could_hide) || change->could_hide > worst->could_hide))
			worst = change;
	}
	if (!worst)
		return NULL;

	char *bound = bound_text(worst), *title = row_title(worst->name, worst->tasks);
	char *text = count == 1
			     ? xasprintf("%s was only screened, and could hide %s.", title, bound)
			     : xasprintf("%zu rows were only screened, and could hide %s (%s).",
					 count, bound, title);

	free(title);
	free(bound);
	return text;
}
