/* Files that travel inside the program, so that it works when copied alone. */
#pragma once

struct embedded {
	const char *name; /* "gnuplot/cost.gp", "programs/minimal" */
	const char *start;
	const char *end; /* points at a NUL after the contents */
};

const struct embedded *embedded_find(const char *name);

/* A text that syscost and syscost-static share only if they were made from the same code. */
extern const char syscost_build[];
