#include "host/symbols.h"

#include "host/landmarks.h"
#include "util/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_FUNCTION 65536
#define PAGE_MASK 4095

/* clang puts a function's name and a dot before that of a static variable in it. */
static size_t without_suffixes(const char *name, bool is_variable)
{
	const size_t length = 1 + strcspn(name + 1, ".");
	const char *next = name + length + 1;

	if (!is_variable || !name[length] || isdigit((unsigned char)*next) ||
	    text_starts(next, "llvm."))
		return length;
	return length + 1 + strcspn(next, ".");
}

static void add(struct symbols *symbols, uint64_t address, uint64_t limit, const char *name,
		bool is_variable)
{
	if (address < FIRST_KERNEL_ADDRESS || address > UINT64_MAX - LONGEST_FUNCTION)
		return;
	if (name && (!*name || function_roles(name, ROLE_END)))
		name = NULL;
	if (name && text_starts(name, ALIAS_PREFIX) && name[strlen(ALIAS_PREFIX)])
		name += strlen(ALIAS_PREFIX);

	char *folded = name ? xstrndup(name, without_suffixes(name, is_variable)) : NULL;

	for (char *c = folded; c && *c; c++)
		if (*c < '!' || *c > '~')
			*c = '?';
	*PUSH(symbols->at, symbols->count) = (struct symbol){
		.from = address,
		.to = limit - address < LONGEST_FUNCTION ? limit : address + LONGEST_FUNCTION,
		.name = folded,
	};
}

void symbols_add(struct symbols *symbols, uint64_t address, uint64_t limit, const char *name)
{
	add(symbols, address, limit, name, false);
}

void symbols_add_variable(struct symbols *symbols, uint64_t address, uint64_t limit,
			  const char *name)
{
	if (symbols->variables)
		add(symbols->variables, address, limit, name, true);
}

/*
 * Among names for one address the lowest wins, so that it is the same one in every list. No alias
 * may hide a name that syscost looks for.
 */
static int rank(const char *name)
{
	if (!name)
		return 1000;

	const unsigned int roles = function_roles(name, ROLE_BOUND | ROLES_COUNTED);

	if (roles & ROLE_BOUND)
		return 100;
	if (roles & ROLES_COUNTED)
		return -2;
	return text_starts(name, SYSCALL_PREFIX) ? -1 : (int)strspn(name, "_");
}

static int by_address(const void *a, const void *b)
{
	const struct symbol *left = a, *right = b;

	if (left->from != right->from)
		return left->from < right->from ? -1 : 1;
	return rank(left->name) - rank(right->name) ?: strcmp(left->name ?: "", right->name ?: "");
}

static void find_ends(struct symbols *symbols)
{
	size_t kept = 0;
	uint64_t previous = 0;

	if (symbols->count)
		qsort(symbols->at, symbols->count, sizeof(*symbols->at), by_address);
	for (size_t i = 0; i < symbols->count; i++) {
		const struct symbol symbol = symbols->at[i];

		if (kept && symbol.from != previous && symbols->at[kept - 1].to > symbol.from)
			symbols->at[kept - 1].to = symbol.from;
		if (symbol.name && symbol.from != previous)
			symbols->at[kept++] = symbol;
		else
			free(symbol.name);
		previous = symbol.from;
	}
	symbols->count = kept;
}

/* Without CONFIG_KALLSYMS_ALL there are only a few marks among the data, which name none of it. */
static void finish_variables(struct symbols *variables)
{
	bool named = false;

	for (size_t i = 0; i < variables->count; i++)
		named |= text_is(variables->at[i].name, FIRST_VARIABLE);
	if (named)
		find_ends(variables);
	else
		symbols_free(variables);
}

int symbols_finish(struct symbols *symbols, struct error *err)
{
	find_ends(symbols);
	if (symbols->variables)
		finish_variables(symbols->variables);
	return symbols->count ? 0 : error_set(err, "it lists no kernel function");
}

int symbols_parse(struct symbols *symbols, char *text, struct error *err)
{
	static const char blanks[] = " \t";
	bool hidden = false;
	char *lines, *words, *end;

	for (char *line = strtok_r(text, "\r\n", &lines); line;
	     line = strtok_r(NULL, "\r\n", &lines)) {
		const char *number = strtok_r(line, blanks, &words) ?: "";
		const char *type = strtok_r(NULL, blanks, &words);
		const char *name = strtok_r(NULL, blanks, &words);
		const char *module = strtok_r(NULL, blanks, &words);
		const uint64_t address = strtoull(number, &end, 16);

		/* Generated code without a name may lie right after any that has one. */
		if (*end || !name || type[1] || text_is(module, "[bpf]") ||
		    text_starts(module, "[__builtin"))
			continue;

		const bool code = strchr("tTwW", *type);
		const uint64_t limit = module ? (address | PAGE_MASK) + PAGE_MASK : UINT64_MAX;

		hidden |= code && !address;
		symbols_add(symbols, address, limit, code ? name : NULL);
		if (strchr("bBdD", *type))
			symbols_add_variable(symbols, address, limit, name);
	}
	if (!symbols_finish(symbols, err))
		return 0;
	return hidden ? error_set(err, "kernel.kptr_restrict hides its addresses; at 1 it shows "
				       "them to root, and at 0 to all who may profile")
		      : -1;
}

static int by_span(const void *key, const void *element)
{
	const uint64_t address = *(const uint64_t *)key;
	const struct symbol *symbol = element;

	return address < symbol->from ? -1 : address >= symbol->to;
}

const struct symbol *symbols_find(const struct symbols *symbols, uint64_t address)
{
	return bsearch(&address, symbols->at, symbols->count, sizeof(*symbols->at), by_span);
}

void symbols_free(struct symbols *symbols)
{
	for (size_t i = 0; i < symbols->count; i++)
		free(symbols->at[i].name);
	free(symbols->at);
	*symbols = (struct symbols){ 0 };
}
