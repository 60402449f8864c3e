#include "worker/copy.h"

#include "util/clock.h"
#include "util/file.h"

#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* Runs are short, so that little straddles the window's edges, yet dwarf what lies between. */
#define RUN_NS 250e3
#define REMOTE_RUN_NS 4e6

struct copy {
	_Alignas(128) const struct placed_row *row;
	struct window_memory *memory;
	struct copy_state *state;
	struct context context;
	uint64_t n;
	int done_fd;
};

double share_inside(int64_t start_ns, int64_t end_ns, int64_t window_start_ns,
		    int64_t window_end_ns)
{
	const int64_t from_ns = start_ns > window_start_ns ? start_ns : window_start_ns;
	const int64_t to_ns = end_ns < window_end_ns ? end_ns : window_end_ns;

	if (from_ns > to_ns)
		return 0;
	return end_ns > start_ns ? (double)(to_ns - from_ns) / (double)(end_ns - start_ns) : 1;
}

static void report(const struct copy *copy)
{
	if (++copy->memory->reports % copy->row->tasks.count == 0 &&
	    write_all(copy->done_fd, "", 1))
		_exit(EXIT_FAILURE);
}

/* One run, which also lengthens the next if it was short. */
static int step(struct copy *copy, struct sample *run)
{
	const struct bench *bench = copy->row->bench;
	const double wanted_ns = bench->flags & BENCH_REMOTE ? REMOTE_RUN_NS : RUN_NS;
	const int64_t start_ns = now_ns();

	*run = (struct sample){ 0 };
	TRY(time_run(&copy->context, copy->n, run));
	if (pauses_in_window(bench))
		TRY(context_reset(&copy->context));
	run->wall_ns = (double)(now_ns() - start_ns);
	if (run->wall_ns < wanted_ns)
		copy->n *= 2;
	if (copy->n > MAX_RUN_OPS)
		return takes_no_time(&copy->context);
	if (bench->max_ops && copy->n > bench->max_ops)
		copy->n = bench->max_ops;
	return 0;
}

static void count(struct copy *copy, const struct sample *run)
{
	struct sample *inside = &copy->state->inside;
	const int64_t start_ns = copy->memory->start_ns;
	const double share =
		share_inside(run->start_ns, run->end_ns, start_ns, copy->memory->end_ns);

	if (share == 0)
		return;
	inside->ops += share * run->ops;
	inside->elapsed_ns += share * run->elapsed_ns;
	for (size_t i = 0; i < NR_COUNTERS; i++)
		inside->counts[i] += share * run->counts[i];
}

static int run_window(struct copy *copy)
{
	struct window_memory *memory = copy->memory;
	struct context *context = &copy->context;
	const bool watches = !context->public.task;
	struct sample run;
	bool past_end = false;

	if (watches)
		device_watch_begin(&context->device, context->bench);
	context->body = placed_row_body(copy->row, memory->request.twin);
	copy->state->inside = (struct sample){ 0 };
	copy->n = copy->row->bench->min_ops ?: 1;
	do
		TRY(step(copy, &run));
	while ((double)copy->n > run.ops);
	copy->state->op_wall_ns = run.wall_ns / run.ops;
	report(copy);

	/* The first to finish keep going, or the last would finish on an idle machine. */
	while (memory->past_end < copy->row->tasks.count) {
		TRY(step(copy, &run));
		count(copy, &run);
		if (!past_end && run.end_ns >= memory->end_ns) {
			past_end = true;
			memory->past_end++;
		}
	}
	if (watches)
		device_watch_end(&context->device, context->bench);
	if (!pauses_in_window(copy->row->bench))
		TRY(context_reset(context));
	return drain(context, memory->request.drain_rcu);
}

/* Takes the reply, which is NULL after a failure. */
static int leave_words(struct copy *copy, json_t *words)
{
	if (!words)
		return -1;

	char *text = json_dumps(words, JSON_COMPACT);
	const size_t room = sizeof(copy->state->last_words);
	const bool fits =
		text && (size_t)snprintf(copy->state->last_words, room, "%s", text) < room;

	free(text);
	json_decref(words);
	return fits ? 0 : bench_fail(&copy->context.public, "its facts are too long");
}

static int obey(struct copy *copy)
{
	if (copy->memory->finishing)
		return leave_words(copy, placed_row_finish(&copy->context));
	if (copy->row->counting)
		return leave_words(copy, count_operations(&copy->context, &copy->memory->turns));
	return run_window(copy);
}

__attribute__((noreturn)) static void give_up(struct copy *copy)
{
	copy->state->outcome = copy->context.outcome;
	copy->state->gave_up = true;
	_exit(EXIT_FAILURE);
}

__attribute__((noreturn)) static void *serve(void *task)
{
	struct copy *copy = task;
	struct window_memory *memory = copy->memory;
	int ret = placed_row_start(copy->row, (unsigned int)(copy->state - memory->copies),
				   &copy->context);

	copy->state->counters = copy->context.counters;
	for (unsigned int seen = 0; !ret; seen++) {
		report(copy);
		while (memory->commands == seen)
			sys4(SYS_futex, &memory->commands, FUTEX_WAIT, seen, NULL);
		ret = obey(copy);
	}
	give_up(copy);
}

void allow_all_descriptors(void)
{
	struct rlimit limit;

	if (!getrlimit(RLIMIT_NOFILE, &limit))
		setrlimit(RLIMIT_NOFILE, &(struct rlimit){ limit.rlim_max, limit.rlim_max });
}

void copy_serve(const struct placed_row *row, unsigned int index, struct window_memory *memory,
		int done_fd)
{
	struct copy first = { row, memory, &memory->copies[index], .done_fd = done_fd };
	pthread_t ignored;

	if (row->tasks.threaded)
		allow_all_descriptors();
	for (unsigned int i = 1; i < nr_threads(row->tasks); i++) {
		struct copy *other = aligned_alloc(_Alignof(struct copy), sizeof(*other));

		if (other)
			*other = (struct copy){ row, memory, &memory->copies[i],
						.done_fd = done_fd };

		const int ret = other ? pthread_create(&ignored, NULL, serve, other) : ENOMEM;

		if (ret) {
			bench_fail(&first.context.public,
				   "cannot start thread %u: %s (ulimit -u, pids.max)", i + 1,
				   strerror(ret));
			give_up(&first);
		}
	}
	serve(&first);
}
