/*
 * Stands where UnixBench has Whetstone, and is not that program. It does without libm, which picks
 * its code by CPU and by version.
 */
#include <syscost/bench.h>

#define INTERVALS 64
#define NEWTON_STEPS 5
#define TOLERANCE 1e-8

/* The area under the unit circle from 0 to 1/2: pi/12 + sqrt(3)/8. */
#define AREA 0.47830573874525910

static double circle(double x)
{
	const double square = 1 - x * x;
	double root = 1;

	for (int i = 0; i < NEWTON_STEPS; i++)
		root = (root + square / root) / 2;
	return root;
}

static double simpson(double end)
{
	const double width = end / INTERVALS;
	double sum = circle(0) + circle(end);

	for (int i = 1; i < INTERVALS; i++)
		sum += (i % 2 ? 4 : 2) * circle(i * width);
	return sum * width / 3;
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	static volatile double end = 0.5;

	while (n--) {
		const double error = simpson(end) - AREA;

		if (!(error > -TOLERANCE && error < TOLERANCE))
			return bench_fail(ctx, "the integral is off by %g", error);
	}
	return 0;
}

BENCH(floating_point, .name = "unixbench/floating-point", .copies = "1,all",
      .summary = "Integrate an arc by Simpson's rule, with Newton's roots", .calls = "",
      .flags = BENCH_UNPINNED, .run = run, .unit = "lps", .work = 1, .threads = true);
