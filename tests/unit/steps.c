/* Error rates of the search for steps, in seeded series whose truth is known. */
#include "unit.h"

#include "stats/steps.h"
#include "util/mem.h"
#include "util/rng.h"

#include <stdlib.h>

#define NOISE 0.01
#define STEP log(1.08)
#define SPELL log(1.5)

enum noise {
	NORMAL,
	HEAVY_TAILS,
	ROW_SPELLS,
	RUN_SPELLS,
	UNLIKE_ROWS,
	NR_NOISES
};

struct directory {
	struct series *rows;
	double *values;
	size_t nr_rows, nr_runs;
};

static struct rng rng;

static double normal(void)
{
	const double radius = sqrt(-2 * log(1 - rng_uniform(&rng)));

	return radius * cos(2 * M_PI * rng_uniform(&rng));
}

/* With three degrees of freedom. */
static double student(void)
{
	double squares = 0;

	for (int i = 0; i < 3; i++)
		squares += pow(normal(), 2);
	return normal() / sqrt(squares / 3);
}

static struct directory flat(size_t nr_rows, size_t nr_runs, enum noise noise)
{
	double *values = xcalloc(nr_rows * nr_runs, sizeof(*values));
	struct series *rows = xcalloc(nr_rows, sizeof(*rows));
	const uint64_t spells = rng_next(&rng);

	for (size_t row = 0; row < nr_rows; row++) {
		const double spread = NOISE * (noise == UNLIKE_ROWS ? exp(0.8 * normal()) : 1);
		struct rng when = { noise == RUN_SPELLS ? spells : rng_next(&rng) };

		rows[row] = (struct series){ .values = &values[row * nr_runs], .count = nr_runs };
		for (double *at = &values[row * nr_runs]; at < &values[(row + 1) * nr_runs]; at++) {
			*at = spread * (noise == HEAVY_TAILS ? student() : normal());
			if ((noise == ROW_SPELLS || noise == RUN_SPELLS) &&
			    rng_uniform(&when) < 0.1)
				*at += SPELL;
		}
	}
	return (struct directory){ rows, values, nr_rows, nr_runs };
}

/* As with a new kernel every night, which gives false alarms the most chances. */
static void mark_all(struct directory *dir)
{
	static bool marks[365];

	memset(marks, true, sizeof(marks));
	for (size_t i = 0; i < dir->nr_rows; i++)
		dir->rows[i].marks = marks;
}

static void plant(struct directory *dir, size_t row, size_t at, double size)
{
	for (size_t i = at; i < dir->nr_runs; i++)
		dir->values[row * dir->nr_runs + i] += size;
}

static const struct series *search(struct directory *dir)
{
	steps_find(dir->rows, dir->nr_rows, 0.01);
	return dir->rows;
}

static void release(struct directory *dir)
{
	for (size_t i = 0; i < dir->nr_rows; i++) {
		free(dir->rows[i].steps);
		free(dir->rows[i].drifts);
	}
	free(dir->rows);
	free(dir->values);
}

static void flat_directories_show_no_step(void **state)
{
	static const size_t shapes[][3] = {
		{ 1, 8, 500 }, { 1, 30, 500 }, { 1, 365, 200 }, { 9, 30, 200 }, { 330, 20, 40 }
	};

	(void)state;
	rng.state = 1;
	for (enum noise noise = NORMAL; noise < NR_NOISES; noise++) {
		for (size_t i = 0; i < ARRAY_SIZE(shapes); i++) {
			size_t alarms = 0;

			for (size_t trial = 0; trial < shapes[i][2]; trial++) {
				struct directory dir = flat(shapes[i][0], shapes[i][1], noise);
				size_t found = 0;

				mark_all(&dir);
				search(&dir);
				for (size_t row = 0; row < dir.nr_rows; row++)
					found += dir.rows[row].nr_steps + dir.rows[row].nr_drifts;
				alarms += found > 0;
				release(&dir);
			}
			if (20 * alarms > shapes[i][2])
				fail_msg("noise %d, %zu rows, %zu runs: %zu false alarms in %zu",
					 noise, shapes[i][0], shapes[i][1], alarms, shapes[i][2]);
		}
	}
}

/* Of 200 steps, in directories of so many rows, of which one in 16 has one. */
static size_t placed(size_t nr_rows, size_t before, size_t after, enum noise noise)
{
	size_t planted = 0, right = 0;

	while (planted < 200) {
		struct directory dir = flat(nr_rows, before + after, noise);

		for (size_t row = 0; row < nr_rows; row += 16)
			plant(&dir, row, before, STEP);
		search(&dir);
		for (size_t row = 0; row < nr_rows && planted < 200; row += 16, planted++)
			right += dir.rows[row].nr_steps == 1 && dir.rows[row].steps->at == before;
		release(&dir);
	}
	return right;
}

static void a_step_is_placed_at_its_run(void **state)
{
	static const size_t places[][2] = { { 15, 15 }, { 28, 2 }, { 2, 28 }, { 5, 5 } };

	(void)state;
	rng.state = 2;
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		assert_in_range(placed(1, places[i][0], places[i][1], NORMAL), 190, 200);
		assert_in_range(placed(330, places[i][0], places[i][1], NORMAL), 190, 200);
	}
	/* A spell in the run beside the step can hide which side that run is on. */
	assert_in_range(placed(330, 22, 8, ROW_SPELLS), 160, 200);
}

static void one_value_is_enough_with_a_cause_and_no_outliers(void **state)
{
	(void)state;
	for (int flaw = 0; flaw < 4; flaw++) {
		rng.state = 6;

		struct directory dir = flat(9, flaw == 1 ? 12 : 30, NORMAL);

		if (flaw != 2)
			mark_all(&dir);
		if (flaw == 3)
			dir.values[100] += SPELL;
		plant(&dir, 0, dir.nr_runs - 1, 2 * STEP);
		assert_int_equal(search(&dir)->nr_steps, !flaw);
		assert_int_equal(dir.rows->last_stray > 0, flaw > 0);
		release(&dir);
	}
}

/* Those that only just pass are the ones that chance has made larger. */
static void intervals_survive_the_search(void **state)
{
	size_t found = 0, covered = 0;

	(void)state;
	rng.state = 3;
	for (int trial = 0; trial < 1000; trial++) {
		struct directory dir = flat(1, 30, NORMAL);

		plant(&dir, 0, 5 + rng_below(&rng, 20), 3 * NOISE);
		if (search(&dir)->nr_steps) {
			found++;
			covered += dir.rows->steps->size.low <= 3 * NOISE &&
				   dir.rows->steps->size.high >= 3 * NOISE;
		}
		release(&dir);
	}
	assert_in_range(found, 300, 1000);
	assert_true(20 * covered >= 19 * found);
}

static void several_steps_and_a_way_back(void **state)
{
	static const size_t places[] = { 12, 20, 24, 45 };
	const double sizes[] = { STEP, 2 * STEP, -2 * STEP, -STEP };

	(void)state;
	rng.state = 4;

	struct directory dir = flat(1, 60, NORMAL);

	for (size_t i = 0; i < ARRAY_SIZE(places); i++)
		plant(&dir, 0, places[i], sizes[i]);
	dir.values[33] += SPELL;
	dir.values[59] += SPELL;
	assert_int_equal(search(&dir)->nr_steps, ARRAY_SIZE(places));
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		assert_int_equal(dir.rows->steps[i].at, places[i]);
		assert_true(dir.rows->steps[i].size.low < sizes[i]);
		assert_true(dir.rows->steps[i].size.high > sizes[i]);
	}
	assert_close(dir.rows->last_stray, SPELL, 4 * NOISE);
	release(&dir);
}

static void a_slope_is_drift(void **state)
{
	size_t right = 0;

	(void)state;
	rng.state = 5;
	for (int trial = 0; trial < 100; trial++) {
		struct directory dir = flat(1, 100, NORMAL);

		for (size_t i = 0; i < dir.nr_runs; i++)
			dir.values[i] += (trial % 2 ? 0.002 : 0.005) * (double)i;
		right += !search(&dir)->nr_steps && dir.rows->nr_drifts == 1;
		release(&dir);
	}
	assert_in_range(right, 95, 100);
}

static void a_mark_settles_a_doubtful_place(void **state)
{
	static const double values[] = { 0,    0.01, -0.01, 0,	  0.01, -0.01, 0.039,
					 0.08, 0.09, 0.07,  0.08, 0.09, 0.07 };
	bool marks[ARRAY_SIZE(values)] = { [2] = true };

	(void)state;
	for (size_t at = 6; at <= 7; at++) {
		struct series series = { values, marks, .count = ARRAY_SIZE(values) };

		marks[at] = true;
		steps_find(&series, 1, 0.01);
		marks[at] = false;
		assert_int_equal(series.nr_steps, 1);
		assert_int_equal(series.steps->at, at);
		free(series.steps);
	}

	/* The run before the cause was slow by chance, and looks more like those after it. */
	double slow[ARRAY_SIZE(values)];
	struct series series = { slow, marks, .count = ARRAY_SIZE(values) };

	memcpy(slow, values, sizeof(slow));
	slow[6] = 0.07;
	marks[7] = true;
	steps_find(&series, 1, 0.01);
	assert_int_equal(series.nr_steps, 1);
	assert_int_equal(series.steps->at, 7);
	assert_int_equal(series.steps->earliest, 6);
	free(series.steps);
}

UNIT("steps")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(flat_directories_show_no_step),
		cmocka_unit_test(a_step_is_placed_at_its_run),
		cmocka_unit_test(one_value_is_enough_with_a_cause_and_no_outliers),
		cmocka_unit_test(intervals_survive_the_search),
		cmocka_unit_test(several_steps_and_a_way_back),
		cmocka_unit_test(a_slope_is_drift),
		cmocka_unit_test(a_mark_settles_a_doubtful_place),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
