/*
 * Which guests a count boots, and when. A thread serves each. They take turns under one lock, which
 * is free only while they wait for a guest or another program.
 */
#include "analysis/comparison.h"
#include "analysis/reach.h"
#include "result/counts.h"
#include "result/shared.h"
#include "run/progress.h"
#include "run/round.h"
#include "util/cpus.h"
#include "util/spawn.h"

#include <sys/param.h>

/* Fewer are not worth a boot of their own. */
#define LEAST_SHARE 32

/* Some rows of one side, in one guest. Without rows, it finishes the side. */
struct boot {
	size_t side;
	bool wide; /* it has two CPUs */
	size_t *rows;
	size_t nr_rows;
};

/* One row of one side. */
struct cell {
	json_t *counts;	   /* an array with that of each boot */
	size_t lacking[2]; /* how many more boots it is to get, with one CPU and with two */
	bool is_lone;	   /* it would not run in two copies */
};

struct pool {
	struct schedule *schedule;
	pthread_mutex_t turn;
	size_t nr_cpus;
	struct cell *cells;
	bool (*proven)[2]; /* for each side, likewise */

	struct boot *boots;
	size_t nr_boots, nr_begun, nr_ended;
	size_t first;		  /* of the boots that are under way, which are a wave */
	size_t steps, steps_done; /* of the wave, in rows */
	struct progress progress;
	int64_t wave_ns;

	int ret; /* of the first that failed */
	struct error *err;
};

static struct cell *cell_of(const struct pool *pool, size_t side, size_t row)
{
	return &pool->cells[side * pool->schedule->plan->nr_rows + row];
}

static bool is_wide(const struct planned_row *row)
{
	return row->tasks.count > 1 || (row->bench->flags & BENCH_TWO_CPUS);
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

/* The row's own count stands, whatever becomes of two copies. */
static int add_shared(struct pool *pool, size_t index, struct cell *cell, struct row *row,
		      struct side *guest, struct error *err)
{
	AUTO(document_free) struct document scratch = { 0 };
	struct row *pair = result_add_row(document_add_result(&scratch), row->name, as_copies(2));
	AUTO_JSON *count = NULL, *both = json_array();
	json_t *first = json_array_get(cell->counts, 0);

	if (count_row(pool->schedule->plan, guest, index, true, pair, &count, err))
		return -1;
	cell->is_lone = !count;
	if (!count)
		notices_add(&row->notices, "no-shared-lines",
			    "it is not known what two copies share: %s", pair->reason);
	json_array_append(both, json_at(first, COUNT_SHARED));
	json_array_append(both, json_at(count, COUNT_SHARED));
	json_object_set_new(first, COUNT_SHARED, shared_merge(both, OF_BOOTS));
	return 0;
}

static int add_count(struct pool *pool, size_t index, struct cell *cell, struct row *row,
		     struct side *guest, struct error *err)
{
	json_t *count = NULL;
	const int ret = count_row(pool->schedule->plan, guest, index, false, row, &count, err);

	cell->counts = cell->counts ?: json_array();
	json_array_append_new(cell->counts, count);
	return ret;
}

static int count_rows(struct pool *pool, const struct boot *boot, struct side *guest,
		      struct error *err)
{
	for (size_t i = 0; i < boot->nr_rows && !pool->ret; i++, pool->steps_done++) {
		const size_t index = boot->rows[i];
		struct row *row = &pool->schedule->doc->results[boot->side].rows[index];
		struct cell *cell = cell_of(pool, boot->side, index);
		const bool only_shared = boot->wide && !is_wide(&pool->schedule->plan->rows[index]);

		show_progress(pool, row->name);
		if (row->status == ROW_MEASURED &&
		    (only_shared ? add_shared : add_count)(pool, index, cell, row, guest, err))
			return SCHEDULE_BROKEN;
		if (row->status != ROW_MEASURED)
			continue;
		json_decref(row->count);
		row->count = counts_merge(cell->counts);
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
	if (!pool->proven[boot->side][boot->wide] &&
	    guest->kind->counting->prove(guest, schedule->doc->results[boot->side].host,
					 start_timeout_ns(schedule->plan, boot->side), err))
		return SCHEDULE_BROKEN;
	pool->proven[boot->side][boot->wide] = true;
	return count_rows(pool, boot, guest, err);
}

static void carry_out(struct pool *pool, const struct boot *boot)
{
	struct side *side = &pool->schedule->plan->sides[boot->side], guest = *side;
	struct error err = { "" };

	guest.turn = &pool->turn;
	guest.nr_cpus = 1U + boot->wide;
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
static void plan_boot(struct pool *pool, size_t side, bool wide, size_t most_shares)
{
	const size_t nr_rows = pool->schedule->plan->nr_rows;
	AUTO_FREE size_t *order = xcalloc(nr_rows, sizeof(*order));
	size_t count = 0;

	rng_order(&pool->schedule->row_rng, order, nr_rows);
	for (size_t i = 0; i < nr_rows; i++) {
		size_t *lacking = &cell_of(pool, side, order[i])->lacking[wide];

		if (*lacking) {
			order[count++] = order[i];
			--*lacking;
		}
	}

	const size_t shares = count ? MAX(MIN(most_shares, count / LEAST_SHARE), 1) : 0;

	for (size_t share = 0; share < shares; share++) {
		struct boot *boot = PUSH(pool->boots, pool->nr_boots);

		boot->side = side;
		boot->wide = wide;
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
		struct cell *cell = cell_of(pool, side, i);
		size_t *lacking = &cell->lacking[is_wide(&pool->schedule->plan->rows[i])];

		if (old && old->status == ROW_SKIPPED) {
			row_abandon(row, ROW_SKIPPED, old->reason);
			*lacking = 0;
		} else if (old && old->count) {
			cell->counts = json_pack("[O]", old->count);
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
		pool->cells[i].lacking[is_wide(&plan->rows[i % plan->nr_rows])] = plan->pace.rounds;
	for (size_t side = 0; side < plan->nr_sides; side++) {
		if (plan->sides[side].earlier)
			take_earlier(pool, side);
		nr_new += !plan->sides[side].earlier;
	}
	for (size_t round = 0; round < plan->pace.rounds; round++)
		for (size_t side = 0; side < plan->nr_sides; side++)
			for (int wide = 0; wide < 2; wide++)
				plan_boot(pool, side, wide,
					  pool->nr_cpus / (plan->pace.rounds * MAX(nr_new, 1)));
}

static void want_of_side(struct pool *pool, size_t side, const struct row *row, bool shared,
			 size_t needed)
{
	const size_t index = (size_t)(row - pool->schedule->doc->results[side].rows);
	const json_t *count = shared ? json_at(row->count, COUNT_SHARED) : row->count;
	struct cell *cell = cell_of(pool, side, index);
	size_t *lacking = &cell->lacking[shared || is_wide(&pool->schedule->plan->rows[index])];
	const size_t has = count ? (size_t)count_boots(count) : 0;

	if (!(shared && cell->is_lone))
		*lacking = MAX(*lacking, needed - MIN(has, needed));
}

static void want_boots(struct pool *pool, const struct change *change, bool shared, size_t needed)
{
	want_of_side(pool, change->against, change->baseline, shared, needed);
	want_of_side(pool, change->side, change->row, shared, needed);
}

static void want_what_lacks(struct pool *pool, const struct change *change)
{
	const struct schedule *schedule = pool->schedule;
	const struct planned_row *planned =
		&schedule->plan->rows[change->row - schedule->doc->results[change->side].rows];

	want_boots(pool, change, false, change->samples_to_settle);
	if (planned->paired == PAIRED_ALWAYS ||
	    (planned->paired == PAIRED_IF_REACHING && change_meets_patch(change)))
		want_boots(pool, change, true, 1);
	for (size_t i = 0; i < change->nr_others; i++)
		want_boots(pool, change, true, change->others[i].samples_to_settle);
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

	for (size_t i = 0; i < plan->nr_sides * plan->nr_rows; i++)
		pool->cells[i].lacking[0] = pool->cells[i].lacking[1] = 0;
	comparison_of_document(&comparison, pool->schedule->doc);
	for (size_t i = 0; i < comparison.nr_changes; i++)
		if (comparison.changes[i].obstacle != OBSTACLE_ABSENT)
			want_what_lacks(pool, &comparison.changes[i]);
	comparison_free(&comparison);
	do {
		before = pool->nr_boots;
		for (size_t side = 0; side < plan->nr_sides; side++)
			for (int wide = 0; wide < 2; wide++)
				plan_boot(pool, side, wide, 1);
	} while (pool->nr_boots > before && pool->nr_boots - pool->nr_begun < pool->nr_cpus);
	return pool->nr_boots > pool->nr_begun;
}

int count_boots_of_sides(struct schedule *schedule, struct error *err)
{
	const struct plan *plan = schedule->plan;
	const size_t nr_cells = plan->nr_sides * plan->nr_rows;
	AUTO_FREE struct cell *cells = xcalloc(nr_cells, sizeof(*cells));
	AUTO_FREE bool(*proven)[2] = xcalloc(plan->nr_sides, sizeof(*proven));
	struct pool pool = { schedule, PTHREAD_MUTEX_INITIALIZER, .cells = cells, .proven = proven,
			     .err = err };
	struct cpus allowed;

	cpus_allowed(&allowed);
	pool.nr_cpus = cpus_count(&allowed);
	progress_start(&pool.progress, 0, 0, "boot");
	plan_first_wave(&pool);
	do
		run_wave(&pool);
	while (!pool.ret && plan_next_wave(&pool));
	for (size_t i = 0; i < nr_cells; i++)
		json_decref(cells[i].counts);
	for (size_t side = 0; side < plan->nr_sides; side++)
		PUSH(pool.boots, pool.nr_boots)->side = side;
	run_wave(&pool);
	progress_clear(&pool.progress);
	for (size_t i = 0; i < pool.nr_boots; i++)
		free(pool.boots[i].rows);
	free(pool.boots);
	return pool.ret;
}
