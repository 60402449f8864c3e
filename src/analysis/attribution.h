/*
 * What each mitigation costs. The document is a comparison whose sides are the default, then one
 * for each switch, and last one with all off. Their "side" objects say so under "attribute":
 *
 *   {"role": "default", "immovable": [{"name": "L1TF", "switch": "l1tf=off"}]}
 *   {"role": "one", "mitigations": ["KPTI"], "switch": "pti=off"}
 *   {"role": "all", "switch": "mitigations=off pti=off"}
 */
#pragma once

#include "analysis/sides.h"
#include "result/result.h"
#include "stats/stats.h"

/* The time that goes away, and its share of the default's time. */
struct cost {
	struct estimate ns;
	struct estimate share;
};

/* A side with one switch. */
struct cause {
	char *name;		 /* "KPTI", or "MDS+TAA" where they go only together */
	const char *arguments;	 /* NULL if the file does not say */
	struct words also_moved; /* mitigations that the switch was not meant for */
};

struct attributed_row {
	const struct row *row; /* the default's */
	char *reason;	       /* why it has no costs, or NULL */
	struct cost *costs;    /* one for each cause */
	struct cost total;
	struct cost remainder; /* the total less the single costs */
	size_t rounds;
};

/* It points into the document. */
struct attribution {
	const struct document *doc;
	struct cause *causes;
	size_t nr_causes;
	const char *all_arguments;
	const json_t *immovable;  /* active mitigations that no switch of their own moved */
	struct words only_in_all; /* they moved with all off, but with no single switch */
	struct words still_on;	  /* with all off */
	struct attributed_row *rows;
	size_t nr_rows;
};

bool is_attribution(const struct document *doc);
/* How many intervals each row has. All of a table's hold together. */
size_t attribution_intervals(size_t nr_causes);

void attribution_of(struct attribution *attribution, const struct document *doc);
void attribution_free(struct attribution *attribution);

/* Of a row of the document's first result. */
const struct attributed_row *attribution_row(const struct attribution *attribution,
					     const struct row *row);
/* Whether its interval excludes zero. */
bool cost_is_resolved(const struct cost *cost);
/* The cause whose interval lies above zero and above all others', or NULL. */
const struct cause *largest_cause(const struct attribution *attribution,
				  const struct attributed_row *row);

/* An attribution from boots that were made by hand. */

/*
 * Each side is a directory of one kernel's boots with some mitigations off. Their roles follow from
 * what the boots reached, and the nth boots of all make a round.
 */
int attribution_from_sides(struct document *doc, const struct sides *sides, struct error *err);
