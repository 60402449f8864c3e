/* Numbers for people. NAN gives an empty text. Use as printf("%s", time_text(ns).text). */
#pragma once

#include "stats/stats.h"

struct figure {
	char text[96];
};

/* Intervals are rounded outwards, and get the digits that it takes to show their width. */
struct figures {
	struct figure value;
	struct figure interval;
};

/* "95.12 ns", "1.204 us", "12.50 ms", "3.100 s" */
struct figure time_text(double ns);
/* Three digits: "95.1 ns" */
struct figure time_brief_text(double ns);
/* "+4.80 ns" */
struct figure time_change_text(double ns);
/* "95.12 ns" and "94.60..95.91", in the same unit */
struct figures time_figures(struct estimate ns);
/* "+4.80 ns" and "+3.10..+5.25" */
struct figures time_change_figures(struct estimate ns);

/* Of a ratio: 1.052 gives "+5.2%". */
struct figure change_text(double ratio);
/* "+5.2%" and "+4.1..+6.3%" */
struct figures change_figures(struct estimate ratio);
/* 0.747 gives "74.7%". */
struct figure percent_text(double fraction);

/* Four digits or the whole part: "10,515,247", "512.3", "0.002100" */
struct figure number_text(double number);
/* "1,204" */
struct figure whole_text(double number);
/* For events per operation, which may be rare: "310.5", "2.000", "0.012", "<0.001", "0" */
struct figure per_op_text(double count);
/* "+1.000" and "+0.998..+1.002" */
struct figures per_op_change_figures(struct estimate count);
/* Four digits: "10.52M", "830.1k", "512.3" */
struct figure rate_text(double per_s);
