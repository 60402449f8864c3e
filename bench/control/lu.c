/* LINPACK's job: Gaussian elimination with partial pivoting, in plain unblocked C. */
#include <float.h>
#include <math.h>
#include <string.h>
#include <syscost/bench.h>
#include <syscost/seeded.h>

#define N 300
#define FLOPS (2.0 / 3 * N * N * N + 2.0 * N * N)
#define MAX_RESIDUAL 16 /* HPL's limit */

/* The right-hand side is the last column. */
static double given[N][N + 1], work[N][N + 1], x[N];

static int setup(struct bench_ctx *ctx)
{
	uint64_t seed = INPUT_SEED;

	(void)ctx;
	for (int row = 0; row < N; row++)
		for (int column = 0; column <= N; column++)
			given[row][column] = seeded_real(&seed);
	return 0;
}

static void bring_up_pivot(int step)
{
	double spare[N + 1];
	int pivot = step;

	for (int row = step + 1; row < N; row++)
		if (fabs(work[row][step]) > fabs(work[pivot][step]))
			pivot = row;
	memcpy(spare, work[pivot], sizeof(spare));
	memmove(work[pivot], work[step], sizeof(spare));
	memcpy(work[step], spare, sizeof(spare));
}

static void solve(void)
{
	for (int step = 0; step < N; step++) {
		bring_up_pivot(step);
		for (int row = step + 1; row < N; row++) {
			const double factor = work[row][step] /= work[step][step];

			for (int column = step + 1; column <= N; column++)
				work[row][column] -= factor * work[step][column];
		}
	}
	for (int row = N - 1; row >= 0; row--) {
		double rest = work[row][N];

		for (int column = row + 1; column < N; column++)
			rest -= work[row][column] * x[column];
		x[row] = rest / work[row][row];
	}
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	(void)ctx;
	while (n--) {
		memcpy(work, given, sizeof(work));
		solve();
		KEEP(x);
	}
	return 0;
}

/* |Ax - b| over the error that rounding alone would explain, in maximum norms. */
static int check_residual(struct bench_ctx *ctx)
{
	double error = 0, norm_a = 0, norm_b = 0, norm_x = 0;

	for (int row = 0; row < N; row++) {
		double rest = given[row][N], sum = 0;

		for (int column = 0; column < N; column++) {
			rest -= given[row][column] * x[column];
			sum += fabs(given[row][column]);
		}
		error = isnan(rest) ? INFINITY : fmax(error, fabs(rest));
		norm_a = fmax(norm_a, sum);
		norm_b = fmax(norm_b, fabs(given[row][N]));
		norm_x = fmax(norm_x, fabs(x[row]));
	}

	const double residual = error / (DBL_EPSILON * N * (norm_a * norm_x + norm_b));

	bench_number(ctx, "scaled_residual", residual);
	if (!(residual < MAX_RESIDUAL))
		return bench_fail(ctx, "wrong solution: the scaled residual is %g", residual);
	return 0;
}

BENCH(lu, .name = "control/lu", .summary = "Solve 300 dense linear equations by LU factorisation",
      .calls = "", .flags = BENCH_CONTROL, .suites = "workloads", .setup = setup, .run = run,
      .finish = check_residual, .unit = "MFLOPS", .work = FLOPS / 1e6);
