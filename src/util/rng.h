/* A seeded generator (SplitMix64) that gives the same sequence on every machine. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct rng {
	uint64_t state; /* any value is a good seed */
};

uint64_t rng_next(struct rng *rng);
/* Another number at every call and in every process, for a seed or a name. */
uint64_t rng_fresh(void);
size_t rng_below(struct rng *rng, size_t limit);
/* In [0, 1). */
double rng_uniform(struct rng *rng);
/* Fills order with 0 to count - 1, shuffled. */
void rng_order(struct rng *rng, size_t *order, size_t count);
