/* Himeno's job: a Jacobi sweep of a 19-point stencil, in single precision. */
#include <math.h>
#include <syscost/bench.h>

#define NX 64
#define NY 64
#define NZ 128
#define FLOPS (19.0 * (NX - 2) * (NY - 2) * (NZ - 2)) /* 17 additions and 2 products a point */
#define WAVES 9

static float from[NX][NY][NZ], to[NX][NY][NZ];

static double angle(int at, int size)
{
	return M_PI * WAVES * at / (size - 1);
}

/* A standing wave, which a sweep only scales, by a factor that is known. */
static int setup(struct bench_ctx *ctx)
{
	double along_z[NZ];

	(void)ctx;
	for (int k = 0; k < NZ; k++)
		along_z[k] = sin(angle(k, NZ));
	for (int i = 0; i < NX; i++) {
		for (int j = 0; j < NY; j++) {
			const double height = sin(angle(i, NX)) * sin(angle(j, NY));

			for (int k = 0; k < NZ; k++)
				from[i][j][k] = (float)(1 + height * along_z[k]);
		}
	}
	return 0;
}

static void sweep_line(int i, int j)
{
	const float *west = from[i - 1][j], *east = from[i + 1][j], *here = from[i][j];
	const float *south = from[i][j - 1], *north = from[i][j + 1];

	for (int k = 1; k < NZ - 1; k++) {
		const float faces =
			west[k] + east[k] + south[k] + north[k] + here[k - 1] + here[k + 1];
		const float edges = from[i - 1][j - 1][k] + from[i - 1][j + 1][k] +
				    from[i + 1][j - 1][k] + from[i + 1][j + 1][k] + west[k - 1] +
				    west[k + 1] + east[k - 1] + east[k + 1] + south[k - 1] +
				    south[k + 1] + north[k - 1] + north[k + 1];

		to[i][j][k] = faces * (1.0F / 12) + edges * (1.0F / 24);
	}
}

/* Always from the same grid, so that the millionth sweep is the same work as the first. */
static int run(struct bench_ctx *ctx, uint64_t n)
{
	(void)ctx;
	while (n--) {
		for (int i = 1; i < NX - 1; i++)
			for (int j = 1; j < NY - 1; j++)
				sweep_line(i, j);
		KEEP(to);
	}
	return 0;
}

static int check_wave(struct bench_ctx *ctx)
{
	const double x = cos(angle(1, NX)), y = cos(angle(1, NY)), z = cos(angle(1, NZ));
	const double factor = (x + y + z + x * y + y * z + z * x) / 6;

	for (int i = 1; i < NX - 1; i++)
		for (int j = 1; j < NY - 1; j++)
			for (int k = 1; k < NZ - 1; k++)
				if (!(fabs(to[i][j][k] - 1 - factor * (from[i][j][k] - 1)) < 1e-5))
					return bench_fail(ctx, "wrong value at %d, %d, %d", i, j,
							  k);
	return 0;
}

BENCH(stencil, .name = "control/stencil",
      .summary = "One Jacobi sweep of a 19-point stencil over a 64x64x128 grid", .calls = "",
      .flags = BENCH_CONTROL, .suites = "workloads", .setup = setup, .run = run,
      .finish = check_wave, .unit = "MFLOPS", .work = FLOPS / 1e6);
