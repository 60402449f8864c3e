#include "util/rng.h"

#include "util/clock.h"

#include <sys/syscall.h>
#include <unistd.h>

uint64_t rng_next(struct rng *rng)
{
	uint64_t z = rng->state += 0x9e3779b97f4a7c15;

	z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
	z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
	return z ^ (z >> 31);
}

uint64_t rng_fresh(void)
{
	/* Threads that start together can read the same time. */
	return rng_next(&(struct rng){ (uint64_t)now_ns() ^ (uint64_t)syscall(SYS_gettid) << 40 });
}

size_t rng_below(struct rng *rng, size_t limit)
{
	return rng_next(rng) % limit;
}

double rng_uniform(struct rng *rng)
{
	return (double)(rng_next(rng) >> 11) * 0x1p-53;
}

void rng_order(struct rng *rng, size_t *order, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const size_t j = rng_below(rng, i + 1);

		order[i] = i == j ? i : order[j];
		order[j] = i;
	}
}
