/* How much more an operation costs under B than under A. */
#pragma once

#include "result/result.h"
#include "stats/stats.h"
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
	const char *a_label, *b_label; /* for the caller to set */
	bool paired;
	struct price *at; /* of the rows that both measured with one copy */
	size_t count;
	struct words unlike;	   /* rows that both have, but not of the same work */
	const struct price *entry; /* into the kernel and out, with no work between */
};

/* Fails if no row gives the price of a bare entry. The results must outlive the prices. */
int prices_make(struct prices *prices, const struct result *a, const struct result *b, bool paired,
		struct error *err);
const struct price *prices_find(const struct prices *prices, const char *row_name);
void prices_free(struct prices *prices);

/* NAME for a row syscall/NAME, else NULL. */
const char *price_subject(const struct price *price);
