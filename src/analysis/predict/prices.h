/* How much more an operation costs under B than under A. */
#pragma once

#include "analysis/comparison.h"
#include "util/calls.h"

struct price {
	const struct row *row; /* A's */
	const struct row *b_row;
	struct calls calls;
	struct estimate change_ns;
	/* Bounds that hold for all rows at once, or failing that the extremes; NAN if unknown. */
	double least_ns, most_ns;
};

struct prices {
	const struct result *a, *b;
	const char *a_label, *b_label;
	bool paired;
	struct price *at; /* of the rows that both measured with one copy */
	size_t count;
	const struct change **withheld; /* rows that both have, but that cannot be compared */
	size_t nr_withheld;
	const char *unlike;	   /* why A and B as a whole cannot give an interval, or NULL */
	const struct price *entry; /* into the kernel and out, with no work between */
};

/* B is that side. Fails if no row gives the price of a bare entry. They point into it. */
int prices_make(struct prices *prices, const struct comparison *comparison, size_t side,
		struct error *err);
const struct price *prices_find(const struct prices *prices, const char *row_name);
void prices_free(struct prices *prices);

/* NAME for a row syscall/NAME, else NULL. */
const char *price_subject(const struct price *price);
