/* Generated inputs: the same seed gives the same numbers on every machine. */
#pragma once

#include <stdint.h>

#define INPUT_SEED 2018

/* The upper half of a 64-bit congruential generator, since the lower bits have short periods. */
static inline uint32_t seeded_next(uint64_t *state)
{
	*state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
	return (uint32_t)(*state >> 32);
}

/* From -0.5 to 0.5. */
static inline double seeded_real(uint64_t *state)
{
	return seeded_next(state) / 0x1p32 - 0.5;
}
