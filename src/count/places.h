/* Where in the source a kernel's instructions come from, according to addr2line. */
#pragma once

#include "count/count.h"

/* The names and places of result/code.h, while they are being made. */
struct places {
	json_t *names, *list;
	json_t *name_numbers, *place_numbers;
	uint64_t *addresses;  /* ascending */
	size_t *of_addresses; /* 0 where there is no line */
	size_t nr_addresses;
};

#define AUTO_PLACES AUTO(places_free) struct places

/* Optional: those that counts already refer to keep their numbers. */
void places_start(struct places *places, const json_t *code);
/* Give it the addresses first, in any order. Other threads may run while the side waits. */
int places_find(struct places *places, const struct counted_kernel *kernel, struct side *side,
		struct error *err);
/* In its place: gives each address, from 1, the number of the name of the field that it uses. */
int fields_find(struct places *fields, const struct counted_kernel *kernel, struct side *side,
		struct error *err);
size_t places_at(const struct places *places, uint64_t address);
size_t places_name(struct places *places, const char *name);
void places_free(struct places *places);

/*
 * The same for a result's shared lines. The first adds their addresses; the other needs no lines.
 */
void shared_add_sites(struct places *places, const struct result *result);
void shared_describe_sites(struct result *result, const struct places *places,
			   const struct counted_kernel *kernel, struct side *side);
