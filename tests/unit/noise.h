/* Seeded machines with several kinds of noise, which give rounds as real ones do. */
#pragma once

#include "result/result.h"
#include "util/rng.h"

#include <math.h>

#define TURNS 4
#define OPS 1000
#define TRUE_NS 100

/* All in natural logarithms of time. */
struct noise {
	const char *name;
	double batch;	/* spread between batches */
	double process; /* spread between processes */
	double drift;	/* step of a random walk, for each batch */
	double peak;	/* what 3 processes in 10 lose */
	double spike;	/* scale of the long tail that hits 1 batch in 10 */
};

static const struct noise noises[] = {
	{ "normal", .batch = 0.003, .process = 0.002 },
	{ "drifting", .batch = 0.003, .process = 0.002, .drift = 0.01 },
	{ "two-peaked", .batch = 0.003, .process = 0.002, .peak = 0.2 },
	{ "long-tailed", .batch = 0.003, .process = 0.002, .spike = 1 },
	{ "all at once", 0.003, 0.002, 0.01, 0.2, 1 },
};

struct machine {
	struct rng rng;
	const struct noise *noise;
	double level;
};

static inline double normal(struct machine *machine)
{
	const double radius = sqrt(-2 * log(1 - rng_uniform(&machine->rng)));

	return radius * cos(2 * M_PI * rng_uniform(&machine->rng));
}

static inline double new_process(struct machine *machine)
{
	const double peak = rng_uniform(&machine->rng) < 0.3 ? machine->noise->peak : 0;

	return peak + machine->noise->process * normal(machine);
}

static inline void add_batch(struct machine *machine, struct round *round, double process,
			     double ratio)
{
	const struct noise *noise = machine->noise;
	double offset = process + noise->batch * normal(machine);

	if (noise->drift > 0)
		machine->level += noise->drift * normal(machine);
	if (rng_uniform(&machine->rng) < 0.1)
		offset -= noise->spike * log(1 - rng_uniform(&machine->rng));
	round_add_batch(round, OPS, OPS * TRUE_NS * ratio * exp(machine->level + offset));
}

static inline void add_pair(struct machine *machine, struct row *rows[2], double ratio)
{
	struct round *rounds[2];
	double processes[2];

	for (size_t side = 0; side < 2; side++) {
		rounds[side] = row_add_round(rows[side]);
		processes[side] = new_process(machine);
	}
	for (size_t turn = 0; turn < TURNS; turn++) {
		size_t side = rng_below(&machine->rng, 2);

		for (size_t i = 0; i < 2; i++, side = !side)
			add_batch(machine, rounds[side], processes[side], side ? ratio : 1);
	}
}
