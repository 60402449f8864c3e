/*
 * The kernel's functions, or its variables, by address, from /proc/kallsyms, a System.map or any
 * other list.
 */
#pragma once

#include "util/error.h"

#include <stdint.h>

#define KALLSYMS "/proc/kallsyms"
#define MAX_SYMBOLS_MIB 64
/* For an address in no function: a seccomp filter, other BPF, or a trampoline. */
#define GENERATED_CODE "[generated code]"

struct symbol {
	uint64_t from, to;
	char *name; /* without the compiler's suffixes, such as .isra.0 and .cold */
};

struct symbols {
	struct symbol *at;
	size_t count;
	struct symbols *
		variables; /* if set, those are collected there; it stays empty if there are none */
};

/* The symbol can reach no further than to the limit. NULL names where functions end. */
void symbols_add(struct symbols *symbols, uint64_t address, uint64_t limit, const char *name);
void symbols_add_variable(struct symbols *symbols, uint64_t address, uint64_t limit,
			  const char *name);
/* After the last: keeps one name for each address, and finds the ends. Fails if there is none. */
int symbols_finish(struct symbols *symbols, struct error *err);
/* Both of those, for lines of "ADDRESS TYPE NAME [MODULE]". It changes the text. */
int symbols_parse(struct symbols *symbols, char *text, struct error *err);
/* NULL outside all functions. */
const struct symbol *symbols_find(const struct symbols *symbols, uint64_t address);
void symbols_free(struct symbols *symbols);
