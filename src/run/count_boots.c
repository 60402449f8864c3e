/*
 * Which guests a count boots, and when. A thread serves each. They take turns under one lock, which
 * is free only while they wait for a guest or another program.
 */
#include "analysis/comparison.h"
#include "result/counts.h"
#include "run/progress.h"
#include "run/round.h"
#include "util/cpus.h"
#include "util/spawn.h"

#include <string.h>
#include <sys/param.h>

/* Fewer are not worth a boot of their own. */
#define LEAST_SHARE 32

/* Some rows of one side, in one guest. Without rows, it finishes the side. */
struct boot {
	size_t side;
	size_t *rows;
	size_t nr_rows;
};

struct pool {
	struct schedule *schedule;
	pthread_mutex_t turn;
	size_t nr_cpus;
	json_t **counts; /* for each side and row, an array with the count of each boot */
	size_t *lacking; /* likewise: how many more boots it is to get */
	bool *proven;	 /* for each side */

	struct boot *boots;
	size_t nr_boots, nr_begun, nr_ended;
	size_t first;		  /* of the boots that are under way, which are a wave */
	size_t steps, steps_done; /* of the wave, in rows */
	struct progress progress;
	int64_t wave_ns;

	int ret; /* of the first that failed */
	struct error *err;
};

static size_t cell_of(const struct pool *pool, size_t side, size_t row)
{
	return side * pool->schedule->plan->nr_rows + row;
}

/* Only a whole boot shows how long the others will take. */
static void show_progress(struct pool *pool, const char *name)
{
	const double each_ns =
		(double)(now_ns() - pool->wave_ns) / (double)MAX(pool->steps_done, 1);
	AUTO_FREE char *left =
		clock_text(each_ns * (double)(pool->steps - pool->steps_done) / NS_PER_S);

	if (pool->first)
		progress_show(&pool->progress, "boot %zu, for the rows that differ: %s",
			      pool->nr_begun, name);
	else if (pool->nr_ended)
		progress_show(&pool->progress, "boot %zu of %zu, at least %s left: %s",
			      pool->nr_begun, pool->nr_boots, left, name);
	else
		progress_show(&pool->progress, "boot %zu of %zu: %s", pool->nr_begun,
			      pool->nr_boots, name);
}

static int count_rows(struct pool *pool, const struct boot *boot, struct side *guest,
		      struct error *err)
{
	const struct plan *plan = pool->schedule->plan;

	for (size_t i = 0; i < boot->nr_rows && !pool->ret; i++, pool->steps_done++) {
		struct row *row = &pool->schedule->doc->results[boot->side].rows[boot->rows[i]];
		json_t **all = &pool->counts[cell_of(pool, boot->side, boot->rows[i])];
		AUTO_JSON *count = NULL;

		show_progress(pool, row->name);
		if (row->status == ROW_MEASURED &&
		    count_row(plan, guest, boot->rows[i], row, &count, err))
			return SCHEDULE_BROKEN;
		if (!count || row->status != ROW_MEASURED)
			continue;
		*all = *all ?: json_array();
		json_array_append(*all, count);
		json_decref(row->count);
		row->count = counts_merge(*all);
	}
	return 0;
}

static int use_guest(struct pool *pool, const struct boot *boot, struct side *guest,
		     struct error *err)
{
	struct schedule *schedule = pool->schedule;

	if (side_start(guest, schedule->plan, err))
		return SCHEDULE_BROKEN;

	const int ret = greet_side(schedule, guest, boot->side, 0, err);

	if (ret)
		return ret;
	if (!pool->proven[boot->side] &&
	    guest->kind->counting->prove(guest, schedule->doc->results[boot->side].host,
					 start_timeout_ns(schedule->plan, boot->side), err))
		return SCHEDULE_BROKEN;
	pool->proven[boot->side] = true;
	return count_rows(pool, boot, guest, err);
}

static void carry_out(struct pool *pool, const struct boot *boot)
{
	struct side *side = &pool->schedule->plan->sides[boot->side], guest = *side;
	struct error err = { "" };

	guest.turn = &pool->turn;
	guest.last_words = (struct words){ 0 };
	if (!boot->nr_rows) {
		side->kind->counting->finish(&guest, &pool->schedule->doc->results[boot->side]);
		return;
	}

	const int ret = side->kind->derive(&guest, "", &err) ?: use_guest(pool, boot, &guest, &err);

	side_stop(&guest);
	side->kind->free_settings(guest.settings);
	if (ret && !pool->ret) {
		pool->ret = ret;
		*pool->err = err;
		side->kernel_failed = guest.kernel_failed;
		words_append(&side->last_words, &guest.last_words);
	}
	words_free(&guest.last_words);
}

static void *serve(void *shared)
{
	struct pool *pool = shared;

	pthread_mutex_lock(&pool->turn);
	while (pool->nr_begun < pool->nr_boots) {
		const struct boot *boot = &pool->boots[pool->nr_begun++];

		if (!pool->ret || !boot->nr_rows)
			carry_out(pool, boot);
		pool->nr_ended++;
	}
	pthread_mutex_unlock(&pool->turn);
	return NULL;
}

/* If there are no threads to be had, this one does it all. */
static void run_wave(struct pool *pool)
{
	const size_t wanted = MIN(pool->nr_cpus, pool->nr_boots - pool->nr_begun);
	AUTO_FREE pthread_t *others = xcalloc(wanted + 1, sizeof(*others));
	size_t count = 0;

	pool->first = pool->nr_begun;
	pool->wave_ns = now_ns();
	while (count + 1 < wanted && !pthread_create(&others[count], NULL, serve, pool))
		count++;
	serve(pool);
	while (count)
		pthread_join(others[--count], NULL);
}

/* Adds a boot for the side's rows that lack one, or so many among which they are shared. */
static void plan_boot(struct pool *pool, size_t side, size_t most_shares)
{
	const size_t nr_rows = pool->schedule->plan->nr_rows;
	AUTO_FREE size_t *order = xcalloc(nr_rows, sizeof(*order));
	size_t count = 0;

	rng_order(&pool->schedule->row_rng, order, nr_rows);
	for (size_t i = 0; i < nr_rows; i++) {
		size_t *lacking = &pool->lacking[cell_of(pool, side, order[i])];

		if (*lacking) {
			order[count++] = order[i];
			--*lacking;
		}
	}

	const size_t shares = count ? MAX(MIN(most_shares, count / LEAST_SHARE), 1) : 0;

	for (size_t share = 0; share < shares; share++) {
		struct boot *boot = PUSH(pool->boots, pool->nr_boots);

		boot->side = side;
		for (size_t i = share; i < count; i += shares)
			*PUSH(boot->rows, boot->nr_rows) = order[i];
	}
	pool->steps += count;
}

/* The program of a --command may have changed since. */
static void take_earlier(struct pool *pool, size_t side)
{
	const struct result *earlier = pool->schedule->plan->sides[side].earlier;
	struct result *result = &pool->schedule->doc->results[side];

	result->host = json_incref(earlier->host);
	result->tool = json_incref(earlier->tool);
	result->filesystem = json_incref(earlier->filesystem);
	result->code = json_incref(earlier->code);
	for (size_t i = 0; i < result->nr_rows; i++) {
		struct row *row = &result->rows[i];
		const struct row *old = row_is_command(row)
						? NULL
						: result_find_row(earlier, row->name, row->tasks);
		size_t *lacking = &pool->lacking[cell_of(pool, side, i)];

		if (old && old->status == ROW_SKIPPED) {
			row_abandon(row, ROW_SKIPPED, old->reason);
			*lacking = 0;
		} else if (old && old->count) {
			pool->counts[cell_of(pool, side, i)] = json_pack("[O]", old->count);
			row->count = json_incref(old->count);
			row->facts = json_incref(old->facts);
			notices_merge(&row->notices, &old->notices);
			*lacking -= MIN(*lacking, (size_t)count_boots(old->count));
		}
	}
}

static void plan_first_wave(struct pool *pool)
{
	const struct plan *plan = pool->schedule->plan;
	size_t nr_new = 0;

	for (size_t i = 0; i < plan->nr_sides * plan->nr_rows; i++)
		pool->lacking[i] = plan->pace.rounds;
	for (size_t side = 0; side < plan->nr_sides; side++) {
		if (plan->sides[side].earlier)
			take_earlier(pool, side);
		nr_new += !plan->sides[side].earlier;
	}
	for (size_t round = 0; round < plan->pace.rounds; round++)
		for (size_t side = 0; side < plan->nr_sides; side++)
			plan_boot(pool, side, pool->nr_cpus / (plan->pace.rounds * MAX(nr_new, 1)));
}

static void want_boots(struct pool *pool, size_t side, const struct row *row, size_t needed)
{
	const struct row *first = pool->schedule->doc->results[side].rows;
	size_t *lacking = &pool->lacking[cell_of(pool, side, (size_t)(row - first))];
	const size_t has = (size_t)count_boots(row->count);

	*lacking = MAX(*lacking, needed - MIN(has, needed));
}

/*
 * What chance gives a few boots can pass for a difference, until further ones show it to vary. Each
 * may settle a row, so there are only as many at a time as fill the CPUs. False if none is needed.
 */
static bool plan_next_wave(struct pool *pool)
{
	const struct plan *plan = pool->schedule->plan;
	struct comparison comparison;
	size_t before;

	memset(pool->lacking, 0, plan->nr_sides * plan->nr_rows * sizeof(*pool->lacking));
	comparison_of_document(&comparison, pool->schedule->doc);
	for (size_t i = 0; i < comparison.nr_changes; i++) {
		const struct change *change = &comparison.changes[i];

		if (!change->samples_to_settle)
			continue;
		want_boots(pool, change->against, change->baseline, change->samples_to_settle);
		want_boots(pool, change->side, change->row, change->samples_to_settle);
	}
	comparison_free(&comparison);
	do {
		before = pool->nr_boots;
		for (size_t side = 0; side < plan->nr_sides; side++)
			plan_boot(pool, side, 1);
	} while (pool->nr_boots > before && pool->nr_boots - pool->nr_begun < pool->nr_cpus);
	return pool->nr_boots > pool->nr_begun;
}

int count_boots_of_sides(struct schedule *schedule, struct error *err)
{
	const struct plan *plan = schedule->plan;
	const size_t nr_cells = plan->nr_sides * plan->nr_rows;
	AUTO_FREE json_t **counts = xcalloc(nr_cells, sizeof(json_t *));
	AUTO_FREE size_t *lacking = xcalloc(nr_cells, sizeof(*lacking));
	AUTO_FREE bool *proven = xcalloc(plan->nr_sides, sizeof(*proven));
	struct pool pool = { schedule,		 PTHREAD_MUTEX_INITIALIZER, .counts = counts,
			     .lacking = lacking, .proven = proven,	    .err = err };
	struct cpus allowed;

	cpus_allowed(&allowed);
	pool.nr_cpus = cpus_count(&allowed);
	progress_start(&pool.progress, 0, 0, "boot");
	plan_first_wave(&pool);
	do
		run_wave(&pool);
	while (!pool.ret && plan_next_wave(&pool));
	for (size_t i = 0; i < nr_cells; i++)
		json_decref(counts[i]);
	for (size_t side = 0; side < plan->nr_sides; side++)
		PUSH(pool.boots, pool.nr_boots)->side = side;
	run_wave(&pool);
	progress_clear(&pool.progress);
	for (size_t i = 0; i < pool.nr_boots; i++)
		free(pool.boots[i].rows);
	free(pool.boots);
	return pool.ret;
}
